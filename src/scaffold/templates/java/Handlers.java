import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Each handler takes a case's input, calls your library, and returns the output. */
final class Handlers {
  record Text(String text) {}

  record Pair(long a, long b) {}

  static Object textUpper(Text input, Protocol.Context context) {
    return new Text(input.text().toUpperCase(Locale.ROOT));
  }

  static Object mathDivide(Pair input, Protocol.Context context) throws Protocol.Refusal {
    if (input.b() == 0) {
      // Only a rejection meets an expected error. Any other exception is a crash.
      throw Protocol.reject("b is zero").withName("division-by-zero");
    }
    return Map.of("quotient", input.a() / input.b());
  }

  public static void main(String[] args) throws IOException {
    new Protocol("my-library", "0.1.0")
        .on("text.upper", Text.class, Handlers::textUpper)
        .on("math.divide", Pair.class, Handlers::mathDivide)
        .serve();
  }
}
