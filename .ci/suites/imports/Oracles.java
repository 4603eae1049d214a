import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.antlr.v4.Tool;

/** Runs Oracle once for each line of input, which holds its arguments with tabs between them. */
public final class Oracles {
    private Oracles() {}

    /** Prints `refused` for each grammar that ANTLR's tool has an error for, and else `loaded` and Oracle's lines. */
    public static void main(String[] unused) throws Exception {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] arguments = line.split("\t");
            Tool tool = new Tool();
            Oracle.load(tool, arguments[3].equals("-") ? arguments[2] : arguments[3], null);
            System.out.println(tool.getNumErrors() > 0 ? "refused" : "loaded");
            if (tool.getNumErrors() == 0) {
                Oracle.main(arguments);
            }
        }
    }
}
