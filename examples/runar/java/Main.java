import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import com.google.gson.annotations.SerializedName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import runar.compiler.Cli;
import runar.compiler.Version;

/** Compiles Rúnar contracts with the jar's own command line, in one long-lived JVM. */
final class Main {
  /** The exit code for a source that it refuses. Any other but 0 is a fault of the compiler. */
  private static final int REFUSED = 65;

  record Contract(@SerializedName("file_name") String fileName, String source, boolean fold) {}

  public static void main(String[] args) throws IOException {
    new Protocol("runar-java", Version.VALUE)
        .on("runar.compile", Contract.class, (contract, context) -> compile(contract))
        .on("runar.parse", Contract.class, (contract, context) -> run(contract, "--parse-only"))
        .serve();
  }

  private static Object compile(Contract contract) throws IOException, Protocol.Refusal {
    var ir = JsonParser.parseString(run(contract, "--emit-ir"));
    return Map.of("ir", ir, "script", run(contract, "--hex"));
  }

  private static String run(Contract contract, String mode) throws IOException, Protocol.Refusal {
    Path folder = Files.createTempDirectory("runar");
    Path file = folder.resolve(Path.of(contract.fileName()).getFileName());
    var arguments = new ArrayList<>(List.of("--source", file.toString(), mode));
    if (!contract.fold()) {
      arguments.add("--disable-constant-folding");
    }
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    try {
      Files.writeString(file, contract.source());
      var cli = new Cli(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
      int code = cli.run(arguments.toArray(String[]::new));
      String message = err.toString(UTF_8).replace(folder + "/", "");
      return switch (code) {
        case 0 -> out.toString(UTF_8);
        case REFUSED -> throw Protocol.reject(message);
        default -> throw new IllegalStateException("exit " + code + ": " + message);
      };
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }
}
