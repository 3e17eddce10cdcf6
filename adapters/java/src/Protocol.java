import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line. Copy this file unchanged,
 * add handlers with {@link #on}, and call {@link #serve}.
 */
final class Protocol {
  /** Returns the output, as anything that Gson can write. */
  interface Handler<T> {
    Object handle(T input, Context context) throws Exception;
  }

  /**
   * What a handler may know besides its input. {@code limits} may hold steps and gas. {@code state}
   * is kept from one step of a session to the next. {@code attached} may be given usage, trace and
   * meta, which are sent beside the output and never compared.
   */
  record Context(
      String method,
      JsonObject limits,
      boolean traceWanted,
      JsonElement session,
      boolean sessionEnd,
      Map<String, Object> state,
      Map<String, Object> attached) {}

  /** An answer other than an output. Any other exception counts as a crash. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;
    private final int rpcCode;
    private final transient Map<String, Object> data = new HashMap<>();

    private Refusal(int rpcCode, Object cause) {
      super(String.valueOf(cause));
      this.rpcCode = rpcCode;
    }

    /** Gives a rejection the name that a case can expect. */
    Refusal withName(String name) {
      data.put("name", name);
      return this;
    }

    /** Gives a rejection the code that a case can expect. */
    Refusal withCode(long code) {
      data.put("code", code);
      return this;
    }
  }

  /** The implementation refused the input. The cause is a message or an exception. */
  static Refusal reject(Object cause) {
    return new Refusal(1, cause);
  }

  /** The implementation lacks what this input needs. */
  static Refusal unsupported(Object cause) {
    return new Refusal(2, cause);
  }

  /** The work went past one of the context's limits. */
  static Refusal limitReached(Object cause) {
    return new Refusal(3, cause);
  }

  private static final Gson GSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private final PrintStream wire = System.out;
  private final Map<String, Object> hello = new LinkedHashMap<>();
  private final Map<String, Handler<JsonElement>> handlers = new LinkedHashMap<>();
  private JsonElement session;
  private Map<String, Object> state;

  Protocol(String name, String version) {
    // Keep the real stdout to ourselves, so that stray prints go to stderr.
    System.setOut(System.err);
    hello.putAll(Map.of("protocol", 1, "name", name, "version", version, "language", "java"));
    hello.put("methods", handlers.keySet());
    handlers.put("echo", (input, context) -> input);
  }

  /** Adds {@code tier} or {@code meta} to the handshake. */
  Protocol describe(String key, Object value) {
    hello.put(key, value);
    return this;
  }

  /** Adds a handler whose input Gson reads into {@code type}, such as a record. */
  <T> Protocol on(String method, Class<T> type, Handler<T> handler) {
    handlers.put(method, (input, context) -> handler.handle(GSON.fromJson(input, type), context));
    return this;
  }

  /** Answers requests until stdin closes. */
  void serve() throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String reply = reply(JsonParser.parseString(line).getAsJsonObject());
      // UTF-8 would turn a lone surrogate into a question mark.
      reply =
          LONE_SURROGATE
              .matcher(reply)
              .replaceAll(lone -> "\\\\u%04x".formatted((int) lone.group().charAt(0)));
      wire.writeBytes((reply + "\n").getBytes(UTF_8));
      wire.flush();
    }
  }

  private String reply(JsonObject request) {
    Refusal refusal;
    try {
      Object result = answer(request.get("method").getAsString(), member(request, "params"));
      return GSON.toJson(Map.of("jsonrpc", "2.0", "id", request.get("id"), "result", result));
    } catch (Refusal thrown) {
      refusal = thrown;
    } catch (Exception unexpected) {
      unexpected.printStackTrace();
      refusal = new Refusal(-32603, unexpected);
    }
    var error =
        Map.of("code", refusal.rpcCode, "message", refusal.getMessage(), "data", refusal.data);
    return GSON.toJson(Map.of("jsonrpc", "2.0", "id", request.get("id"), "error", error));
  }

  private Object answer(String method, JsonObject params) throws Exception {
    if (method.equals("initialize")) {
      return hello;
    }
    if (!handlers.containsKey(method)) {
      throw new Refusal(-32601, "no method " + method);
    }
    Context context = contextFor(method, params);
    Object output = handlers.get(method).handle(params.get("input"), context);
    context.attached().put("output", output);
    return context.attached();
  }

  private Context contextFor(String method, JsonObject params) {
    JsonElement id = params.get("session");
    boolean ends = flag(params, "session_end");
    if (id == null || !id.equals(session)) {
      state = new HashMap<>();
    }
    session = ends ? null : id;
    return new Context(
        method, member(params, "limits"), flag(params, "trace"), id, ends, state, new HashMap<>());
  }

  private static JsonObject member(JsonObject parent, String key) {
    return parent.has(key) ? parent.getAsJsonObject(key) : new JsonObject();
  }

  private static boolean flag(JsonObject parent, String key) {
    return parent.has(key) && parent.get(key).getAsBoolean();
  }
}
