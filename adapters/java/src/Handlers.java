import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The built-in corpus's methods, on Java's standard library and Gson. */
final class Handlers {
  private static final HexFormat HEX = HexFormat.of();
  private static final Gson STRICT_JSON =
      new GsonBuilder().setStrictness(Strictness.STRICT).disableHtmlEscaping().create();

  /** The fields of every method; each reads its own. */
  record Input(
      String hex,
      String key,
      byte[] bytes,
      int repeat,
      String text,
      String separator,
      List<String> items,
      double number,
      BigInteger value,
      BigInteger a,
      BigInteger b,
      BigInteger base,
      BigInteger exponent,
      BigInteger modulus) {
    byte[] data() {
      return HEX.parseHex(hex);
    }
  }

  interface Operation {
    Object apply(Input input) throws Exception;
  }

  /** A varint's first byte, the width that it announces, and the least value of that width. */
  record VarintForm(byte marker, int width, BigInteger least) {}

  private static final List<VarintForm> VARINT_FORMS =
      List.of(
          new VarintForm((byte) 0xff, 8, BigInteger.valueOf(1L << 32)),
          new VarintForm((byte) 0xfe, 4, BigInteger.valueOf(1L << 16)),
          new VarintForm((byte) 0xfd, 2, BigInteger.valueOf(0xfd)));

  private final Protocol protocol =
      new Protocol("Java standard library", System.getProperty("java.version"));

  public static void main(String[] args) throws IOException {
    new Handlers().serve();
  }

  private void serve() throws IOException {
    on("hash.sha256", "hex", in -> digest("SHA-256", in));
    on("hash.sha512", "hex", in -> digest("SHA-512", in));
    on("hmac.sha256", "hex", rejecting(in -> mac("HmacSHA256", in)));
    on("hmac.sha512", "hex", rejecting(in -> mac("HmacSHA512", in)));
    protocol.on("stream.update", Input.class, Handlers::streamUpdate);
    protocol.on("stream.finish", Input.class, Handlers::streamFinish);
    on("checksum.crc32", "crc", Handlers::crc32);
    on("hex.encode", "text", in -> HEX.formatHex(in.bytes()));
    on("hex.decode", "bytes", rejecting(in -> unsigned(HEX.parseHex(in.text()))));
    on("base64.encode", "text", in -> Base64.getEncoder().encodeToString(in.data()));
    on("base64.decode", "hex", rejecting(Handlers::base64Decode));
    on("varint.encode", "hex", in -> varintEncode(in.value()));
    on("varint.decode", in -> varintDecode(in.data()));
    on("scriptnum.encode", "hex", in -> scriptnumEncode(in.value()));
    on("scriptnum.decode", "value", in -> scriptnumDecode(in.data()).toString());
    on("bigint.parse", "value", rejecting(in -> new BigInteger(in.text()).toString()));
    on("bigint.add", "value", in -> in.a().add(in.b()).toString());
    on("bigint.mul", "value", in -> in.a().multiply(in.b()).toString());
    on("bigint.divmod", rejecting(Handlers::divmod));
    on("bigint.modpow", "value", rejecting(Handlers::modPow));
    on("utf8.validate", "valid", Handlers::isUtf8);
    on("utf8.decode", "text", in -> new String(in.data(), UTF_8));
    on("json.canonical", "text", rejecting(Handlers::jsonCanonical));
    on("number.format", "text", in -> Double.toString(in.number()));
    on("number.round", "integer", in -> round(in.number()));
    on("text.lower", "text", in -> in.text().toLowerCase(Locale.ROOT));
    on("text.upper", "text", in -> in.text().toUpperCase(Locale.ROOT));
    on("text.sort", "items", in -> in.items().stream().sorted().toList());
    on("text.split", "items", in -> in.text().split(Pattern.quote(in.separator())));
    protocol.serve();
  }

  private void on(String method, Operation operation) {
    protocol.on(method, Input.class, (input, context) -> operation.apply(input));
  }

  private void on(String method, String field, Operation operation) {
    on(method, input -> Map.of(field, operation.apply(input)));
  }

  /** Reports the exceptions with which the library refuses an input. */
  private static Operation rejecting(Operation operation) {
    return input -> {
      try {
        return operation.apply(input);
      } catch (IllegalArgumentException | ArithmeticException | JsonParseException refusal) {
        throw Protocol.reject(refusal);
      }
    };
  }

  private static String digest(String algorithm, Input in) throws GeneralSecurityException {
    return HEX.formatHex(MessageDigest.getInstance(algorithm).digest(in.data()));
  }

  private static String mac(String algorithm, Input in) throws GeneralSecurityException {
    Mac mac = Mac.getInstance(algorithm);
    mac.init(new SecretKeySpec(HEX.parseHex(in.key()), algorithm));
    return HEX.formatHex(mac.doFinal(in.data()));
  }

  private static MessageDigest streamOf(Protocol.Context context) throws GeneralSecurityException {
    context.state().putIfAbsent("hash", MessageDigest.getInstance("SHA-256"));
    return (MessageDigest) context.state().get("hash");
  }

  private static Object streamUpdate(Input in, Protocol.Context context) throws Exception {
    byte[] chunk = HEX.parseHex(in.hex().repeat(in.repeat()));
    streamOf(context).update(chunk);
    return Map.of("length", context.state().merge("length", chunk.length, Handlers::sum));
  }

  private static Object sum(Object a, Object b) {
    return (int) a + (int) b;
  }

  private static Object streamFinish(Input in, Protocol.Context context) throws Exception {
    return Map.of("hex", HEX.formatHex(streamOf(context).digest()));
  }

  private static long crc32(Input in) {
    var crc = new CRC32();
    crc.update(in.data());
    return crc.getValue();
  }

  private static int[] unsigned(byte[] raw) {
    return IntStream.range(0, raw.length).map(i -> Byte.toUnsignedInt(raw[i])).toArray();
  }

  private static String base64Decode(Input in) {
    return HEX.formatHex(Base64.getDecoder().decode(in.text()));
  }

  private static String toLittleEndian(BigInteger value, int size) {
    return IntStream.range(0, size)
        .mapToObj(i -> HEX.toHexDigits(value.shiftRight(8 * i).byteValue()))
        .collect(joining());
  }

  private static BigInteger fromLittleEndian(byte[] raw, int start, int size) {
    byte[] bigEndian = new byte[size];
    for (int i = 0; i < size; i++) {
      bigEndian[size - 1 - i] = raw[start + i];
    }
    return new BigInteger(1, bigEndian);
  }

  private static String varintEncode(BigInteger value) throws Protocol.Refusal {
    if (value.signum() < 0 || value.bitLength() > 64) {
      throw Protocol.reject("not an unsigned 64-bit integer").withName("out-of-range");
    }
    for (VarintForm form : VARINT_FORMS) {
      if (value.compareTo(form.least()) >= 0) {
        return HEX.toHexDigits(form.marker()) + toLittleEndian(value, form.width());
      }
    }
    return toLittleEndian(value, 1);
  }

  private static Object varintDecode(byte[] raw) throws Protocol.Refusal {
    if (raw.length == 0) {
      throw Protocol.reject("no bytes").withName("truncated");
    }
    var form = VARINT_FORMS.stream().filter(f -> f.marker() == raw[0]).findAny().orElse(null);
    if (form == null) {
      return Map.of("value", fromLittleEndian(raw, 0, 1).toString(), "size", 1);
    }
    if (raw.length <= form.width()) {
      throw Protocol.reject("too few bytes").withName("truncated");
    }
    BigInteger value = fromLittleEndian(raw, 1, form.width());
    if (value.compareTo(form.least()) < 0) {
      throw Protocol.reject("a shorter form exists").withName("non-minimal");
    }
    return Map.of("value", value.toString(), "size", 1 + form.width());
  }

  private static String scriptnumEncode(BigInteger value) {
    int size = value.signum() == 0 ? 0 : value.abs().bitLength() / 8 + 1;
    return toLittleEndian(value.signum() < 0 ? value.abs().setBit(8 * size - 1) : value, size);
  }

  private static BigInteger scriptnumDecode(byte[] raw) throws Protocol.Refusal {
    int size = raw.length;
    if (size == 0) {
      return BigInteger.ZERO;
    }
    if ((raw[size - 1] & 0x7f) == 0 && (size == 1 || (raw[size - 2] & 0x80) == 0)) {
      throw Protocol.reject("a shorter form exists").withName("non-minimal");
    }
    BigInteger value = fromLittleEndian(raw, 0, size);
    int signBit = 8 * size - 1;
    return value.testBit(signBit) ? value.clearBit(signBit).negate() : value;
  }

  private static Object divmod(Input in) {
    BigInteger[] parts = in.a().divideAndRemainder(in.b());
    return Map.of("quotient", parts[0].toString(), "remainder", parts[1].toString());
  }

  private static boolean isUtf8(Input in) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(in.data()));
      return true;
    } catch (CharacterCodingException malformed) {
      return false;
    }
  }

  /** Math.round stops at the ends of a long, where every double is whole already. */
  private static Number round(double number) {
    return Math.abs(number) < 0x1p63 ? Math.round(number) : new BigDecimal(number).toBigInteger();
  }

  private static String modPow(Input in) {
    return in.base().modPow(in.exponent(), in.modulus()).toString();
  }

  private static String jsonCanonical(Input in) {
    JsonElement value = STRICT_JSON.fromJson(in.text(), JsonElement.class);
    if (value == null) {
      throw new JsonParseException("Gson found no document");
    }
    return canonical(value);
  }

  /** RFC 8785. Java orders strings by UTF-16 code units, as it asks. */
  private static String canonical(JsonElement value) {
    if (value.isJsonObject()) {
      return value.getAsJsonObject().entrySet().stream()
          .sorted(Map.Entry.comparingByKey())
          .map(member -> STRICT_JSON.toJson(member.getKey()) + ":" + canonical(member.getValue()))
          .collect(joining(",", "{", "}"));
    }
    if (value.isJsonArray()) {
      var items = value.getAsJsonArray().asList();
      return items.stream().map(Handlers::canonical).collect(joining(",", "[", "]"));
    }
    boolean isNumber = value.isJsonPrimitive() && value.getAsJsonPrimitive().isNumber();
    return isNumber ? canonicalNumber(value.getAsDouble()) : STRICT_JSON.toJson(value);
  }

  /** The digits of {@link Double#toString}, laid out as ECMAScript does. */
  private static String canonicalNumber(double number) {
    BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (-7 < exponent && exponent < 21) {
      return digits.toPlainString();
    }
    return "%se%+d".formatted(digits.movePointLeft(exponent).stripTrailingZeros(), exponent);
  }
}
