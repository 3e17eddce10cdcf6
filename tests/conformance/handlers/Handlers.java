import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializationContext;
import com.google.gson.JsonSerializer;
import com.google.gson.annotations.JsonAdapter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

final class Handlers {
  record Mean(double mean) {}

  record Whole(long n) {}

  record Flag(boolean on) {}

  record Real(double n) {}

  @JsonAdapter(Third.class)
  static final class Third implements JsonSerializer<Third> {
    @Override
    public JsonElement serialize(Third third, Type type, JsonSerializationContext context) {
      return new JsonPrimitive("1/3");
    }
  }

  static final class Counter {
    private final transient Object lock = new Object();
    private int count = 1;
  }

  static final class Unprintable extends RuntimeException {
    @Override
    public String getMessage() {
      throw new IllegalStateException();
    }
  }

  private static Protocol protocol;

  static void on(String method, Callable<Object> work) {
    protocol.on(method, Object.class, (input, context) -> work.call());
  }

  static <T extends Throwable> Object raise(T error) throws T {
    throw error;
  }

  static int recurse() {
    return recurse() + 1;
  }

  static Object cycle() {
    List<Object> list = new ArrayList<>();
    list.add(list);
    return list;
  }

  static Object print() {
    System.out.print("print");
    return true;
  }

  static Object write() throws IOException {
    // The descriptor's Java object is closed, so this goes by the number, as native code does.
    try (var stream = new FileOutputStream("/dev/fd/1", true)) {
      stream.write(new byte[5]);
    }
    return true;
  }

  static Object child(String script, Protocol.Context context) throws Exception {
    return new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor() == 0;
  }

  static Object background(JsonElement input, Protocol.Context context) throws Exception {
    var thread =
        new Thread(
            () -> {
              LockSupport.parkNanos(20_000_000);
              throw new IllegalStateException("boom");
            });
    thread.start();
    if (input.getAsJsonObject().get("wait").getAsBoolean()) {
      thread.join();
    }
    return true;
  }

  static Object linger() {
    new Thread(() -> LockSupport.parkNanos(600_000_000_000L)).start();
    return true;
  }

  static Object exit() {
    System.exit(3);
    return null;
  }

  public static void main(String[] args) throws IOException {
    System.out.print("loading");
    protocol = new Protocol("conformance", "1");
    on("negative-zero", () -> List.of(-0.0));
    on("doubles", () -> new double[] {0.1, Double.MIN_VALUE, 2e23, Double.MAX_VALUE});
    on("64-bits", () -> BigInteger.TWO.pow(64).subtract(BigInteger.ONE));
    on("100-bits", () -> BigInteger.TWO.pow(100));
    on("nan", () -> new Mean(Double.NaN));
    on("infinity", () -> List.of(new JsonPrimitive(Double.NEGATIVE_INFINITY)));
    on("guarded", Counter::new);
    on("opaque", () -> Optional.of(1));
    on("anonymous", () -> List.of(new Object() {}));
    on("writes-itself", () -> List.of(new Third()));
    on("cycle", Handlers::cycle);
    on("integer-key", () -> new HashMap<>(Collections.singletonMap(1, "one")) {});
    on("null-key", () -> Collections.singletonMap(null, "none"));

    protocol.on("copy", Object.class, (input, context) -> input);
    protocol.on("keys", JsonElement.class, (input, context) -> input.getAsJsonObject().keySet());
    protocol.on("flag", Flag.class, (input, context) -> input.on());
    protocol.on("integer", Whole.class, (input, context) -> input.n());
    protocol.on("double", Real.class, (input, context) -> Double.toString(input.n()));

    on("print", Handlers::print);
    on("write", Handlers::write);
    on("read", () -> System.in.readAllBytes().length);
    protocol.on("child", String.class, Handlers::child);

    protocol.on("throw", String.class, (message, context) -> raise(new IOException(message)));
    on("throw-not-text", () -> raise(new IOException("boom \ud800")));
    on("reject-not-text", () -> raise(Protocol.reject("\ud800").withName("bad")));
    on("throw-other", () -> raise(new AssertionError("boom")));
    on("throw-unprintable", () -> raise(new Unprintable()));
    on("recurse", Handlers::recurse);
    on("exit", Handlers::exit);
    protocol.on("background", JsonElement.class, Handlers::background);
    on("linger", Handlers::linger);
    protocol.serve();
  }
}
