import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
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

  private static final Pattern ID = Pattern.compile("\"id\":\\s*(\\d+)");

  private InputStream requests = System.in;
  private OutputStream replies = System.out;
  private final Map<String, Object> hello = new LinkedHashMap<>();
  private final Map<String, Handler<JsonElement>> handlers = new LinkedHashMap<>();
  private JsonElement session;
  private Map<String, Object> state;

  /** Where the threads that the current case starts leave their error. */
  private final ThreadLocal<AtomicReference<Throwable>> owner = new InheritableThreadLocal<>();

  private volatile AtomicReference<Throwable> stray;

  /** How many more milliseconds this process may wait for what handlers leave running. */
  private int patience = 1000;

  Protocol(String name, String version) {
    takeWire();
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
    handlers.put(method, (input, context) -> handler.handle(Exact.read(input, type), context));
    return this;
  }

  /** Answers requests until stdin closes. */
  void serve() throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(this::catchStray);
    replies.write('\n'); // Ends a line that the library began as it loaded.
    var lines = new BufferedReader(new InputStreamReader(requests, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String id = ID.matcher(line).results().findFirst().orElseThrow().group(1);
      String reply = "{\"jsonrpc\":\"2.0\",\"id\":" + id + "," + body(line) + "}\n";
      replies.write(reply.getBytes(UTF_8));
      replies.flush();
    }
    // Java would wait for the library's threads, which may never end.
    var deadline =
        new Thread(
            () -> {
              LockSupport.parkNanos(500_000_000);
              System.exit(0);
            });
    deadline.setDaemon(true);
    deadline.start();
  }

  /** Moves stdin and stdout to descriptors of our own. The library's are empty, and stderr. */
  private void takeWire() {
    try {
      if (!System.getProperty("os.name").startsWith("Windows")) {
        var in = new FileInputStream("/dev/fd/0");
        replies = new FileOutputStream("/dev/fd/1", true);
        requests = in;
        // Java has no dup2, but it puts /dev/null in the place of these two.
        System.in.close();
        System.out.close();
      }
    } catch (IOException shared) {
      // A socket, or another user's pipe, cannot be opened again.
    }
    System.setIn(InputStream.nullInputStream());
    System.setOut(System.err);
  }

  private String body(String line) {
    Refusal refusal;
    try {
      JsonObject request = Exact.parse(line);
      String method = request.get("method").getAsString();
      return "\"result\":" + Exact.write(contain(() -> answer(method, member(request, "params"))));
    } catch (Refusal thrown) {
      refusal = thrown;
    } catch (Throwable unexpected) {
      refusal = crash(unexpected);
    }
    var error =
        Map.of("code", refusal.rpcCode, "message", refusal.getMessage(), "data", refusal.data);
    return "\"error\":" + Exact.write(error);
  }

  private static Refusal crash(Throwable error) {
    try {
      error.printStackTrace();
      Throwable cause = error.getCause();
      return new Refusal(-32603, cause == null ? error : error + ", caused by " + cause);
    } catch (RuntimeException unprintable) {
      return new Refusal(-32603, error.getClass().getName() + ", which cannot be printed");
    }
  }

  /** Runs a handler, and fails if a thread that it started does. */
  private Object contain(Callable<Object> work) throws Exception {
    stray = new AtomicReference<>();
    owner.set(stray);
    int older = Thread.activeCount();
    try {
      return work.call();
    } finally {
      // An interrupt that the library left would otherwise reach the next case.
      Thread.interrupted();
      int least = Math.max(patience - 250, 0);
      for (; patience > least && Thread.activeCount() > older; patience--) {
        Thread.sleep(1);
      }
      stray = null;
      if (owner.get().get() != null) {
        throw crash(owner.get().get());
      }
    }
  }

  private void catchStray(Thread thread, Throwable error) {
    var own = owner.get();
    if (own != null && own == stray) {
      own.compareAndSet(null, error);
      return;
    }
    // It may be anyone's. The orchestrator looks for the case that ends a process.
    crash(error);
    Runtime.getRuntime().halt(1);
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

  /** Gson, without the changes that it makes to values by itself. */
  private static final class Exact implements TypeAdapterFactory {
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");
    private static final Gson GSON =
        new GsonBuilder()
            .serializeNulls()
            .disableHtmlEscaping()
            .setStrictness(Strictness.STRICT)
            .setObjectToNumberStrategy(Exact::number)
            .registerTypeAdapterFactory(new Exact())
            .create();

    static JsonObject parse(String line) {
      var reader =
          new JsonReader(new StringReader(line)) {
            private final Deque<Set<String>> keys = new ArrayDeque<>();

            @Override
            public void beginObject() throws IOException {
              super.beginObject();
              keys.push(new HashSet<>());
            }

            @Override
            public void endObject() throws IOException {
              super.endObject();
              keys.pop();
            }

            @Override
            public String nextName() throws IOException {
              String key = super.nextName();
              require(keys.element().add(key), "the input repeats a key: ", key);
              return key;
            }
          };
      reader.setStrictness(Strictness.STRICT);
      return JsonParser.parseReader(reader).getAsJsonObject();
    }

    /** Goes through the text, since Gson's reader of trees cuts 1.5 to fit an integer. */
    static <T> T read(JsonElement input, Class<T> type) {
      return GSON.fromJson(input.toString(), type);
    }

    static String write(Object value) {
      var text = new StringWriter();
      var writer =
          new JsonWriter(text) {
            @Override
            public JsonWriter value(double number) throws IOException {
              boolean plain = number == (int) number || !Double.isFinite(number);
              return plain ? super.value(number) : jsonValue(shortest(number).toString());
            }

            @Override
            public JsonWriter value(Number number) throws IOException {
              return number instanceof Double ? value(number.doubleValue()) : super.value(number);
            }
          };
      GSON.toJson(value, value.getClass(), writer);
      // UTF-8 would turn a lone surrogate into a question mark.
      return LONE_SURROGATE
          .matcher(text.toString())
          .replaceAll(lone -> "\\\\u%04x".formatted((int) lone.group().charAt(0)));
    }

    /** Before Java 19, Double.toString gives 1.9999999999999998E23 for 2e23. */
    private static BigDecimal shortest(double number) {
      for (int digits = 1; ; digits++) {
        var rounded = new BigDecimal(number, new MathContext(digits));
        if (rounded.doubleValue() == number) {
          return rounded;
        }
      }
    }

    /** A number in an Object is a Double, or a BigInteger if it is an integer from 2^53 on. */
    private static Number number(JsonReader in) throws IOException {
      String text = in.nextString();
      double number = Double.parseDouble(text);
      if (Math.abs(number) >= 0x1p53 && text.matches("-?\\d+")) {
        return new BigInteger(text);
      }
      require(Double.isFinite(number), "a double cannot hold ", text);
      return number;
    }

    /** Wraps Gson's adapter of each type that it would change, and leaves the others alone. */
    @Override
    public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
      Class<?> type = token.getRawType();
      boolean whole = type == long.class || type == Long.class;
      boolean flag = type == boolean.class || type == Boolean.class;
      boolean map = Map.class.isAssignableFrom(type);
      boolean constant = Enum.class.isAssignableFrom(type);
      // Gson writes null for an anonymous or local class, and drops a date's milliseconds.
      boolean nameless = type.getCanonicalName() == null && !type.isRecord() && !type.isArray();
      boolean known = map || constant || Collection.class.isAssignableFrom(type);
      boolean opaque = nameless && !known || Date.class.isAssignableFrom(type);
      if (!(whole || flag || map || constant || opaque)) {
        return null;
      }
      TypeAdapter<T> usual = gson.getDelegateAdapter(this, token);
      return new TypeAdapter<T>() {
        @Override
        public void write(JsonWriter out, T value) throws IOException {
          require(!opaque, "JSON cannot hold a ", type.getName());
          for (Object key : map ? ((Map<?, ?>) value).keySet() : Set.of()) {
            // Gson writes any key's toString, which says what a string, number or constant is.
            require(key instanceof Comparable, "JSON cannot hold the key ", key);
          }
          usual.write(out, value);
        }

        @Override
        public T read(JsonReader in) throws IOException {
          require(!flag || in.peek() == JsonToken.BOOLEAN, "not a boolean: ", in.getPath());
          T value = whole ? usual.fromJson(integer(in.nextString())) : usual.read(in);
          require(value != null, "no such constant: ", in.getPreviousPath());
          return value;
        }
      }.nullSafe();
    }

    private static String integer(String text) {
      var number = new BigDecimal(text);
      var fitted = BigDecimal.valueOf(number.longValue());
      require(number.compareTo(fitted) == 0, "a long cannot hold ", text);
      return fitted.toString();
    }

    private static void require(boolean holds, String problem, Object value) {
      if (!holds) {
        throw new IllegalArgumentException(problem + value);
      }
    }
  }
}
