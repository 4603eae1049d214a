import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/**
 * Times the parsers that ANTLR generates. Each line of input is a command with tabs between its words, and each
 * answer is this thread's processor time in nanoseconds. The compiler's and the collector's threads are not counted.
 *
 * <pre>
 * generate FOLDER GRAMMAR...   runs ANTLR's tool, then compiles what it wrote; only the tool is timed
 * load FOLDER ROOT INPUT...    chooses the parser and the texts
 * default PASSES               parses every text so many times
 * two-stage PASSES             the same, trying SLL before LL, as ANTLR advises for speed
 * </pre>
 */
public final class Timer {
    private Lexer lexer;
    private Parser parser;
    private Method root;
    private final List<String> texts = new ArrayList<>();

    private Timer() {}

    private static long now() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static long generate(String folder, List<String> grammars) throws Exception {
        String library = Path.of(grammars.get(0)).getParent().toString();
        var options = new ArrayList<>(List.of("-o", folder, "-Xexact-output-dir", "-lib", library, "-encoding", "UTF-8"));
        options.add("-no-listener");
        options.addAll(grammars);
        long start = now();
        Tool tool = new Tool(options.toArray(String[]::new));
        tool.processGrammarsOnCommandLine();
        long elapsed = now() - start;
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            var sources = files.map(Path::toString).filter(name -> name.endsWith(".java"));
            var arguments = Stream.concat(Stream.of("-nowarn", "-d", folder), sources).toArray(String[]::new);
            if (tool.getNumErrors() > 0 || ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
                throw new IllegalStateException("no parser for " + grammars);
            }
        }
        return elapsed;
    }

    private void load(Path folder, String rule, List<String> inputs) throws Exception {
        var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        try (Stream<Path> files = Files.list(folder)) {
            for (String name : files.map(file -> file.getFileName().toString()).toList()) {
                Class<?> made = name.endsWith(".java") ? loader.loadClass(name.replace(".java", "")) : Object.class;
                if (Lexer.class.isAssignableFrom(made)) {
                    lexer = (Lexer) made.getConstructor(CharStream.class).newInstance((Object) null);
                } else if (Parser.class.isAssignableFrom(made)) {
                    parser = (Parser) made.getConstructor(TokenStream.class).newInstance((Object) null);
                }
            }
        }
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        root = parser.getClass().getMethod(rule);
        texts.clear();
        for (String input : inputs) {
            texts.add(Files.readString(Path.of(input)));
        }
    }

    private void parse(String text, boolean triesSll) throws Exception {
        lexer.setInputStream(CharStreams.fromString(text));
        parser.setTokenStream(new CommonTokenStream(lexer));
        if (triesSll) {
            try {
                parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
                root.invoke(parser);
                return;
            } catch (java.lang.reflect.InvocationTargetException needsLl) {
                parser.reset();
            }
        }
        parser.getInterpreter().setPredictionMode(PredictionMode.LL);
        root.invoke(parser);
    }

    private long answer(List<String> words) throws Exception {
        long start = now();
        switch (words.get(0)) {
            case "generate" -> {
                return generate(words.get(1), words.subList(2, words.size()));
            }
            case "load" -> load(Path.of(words.get(1)), words.get(2), words.subList(3, words.size()));
            default -> {
                for (int pass = Integer.parseInt(words.get(1)); pass > 0; pass--) {
                    for (String text : texts) {
                        parse(text, words.get(0).equals("two-stage"));
                    }
                }
            }
        }
        return now() - start;
    }

    /** Answers commands until the input ends. One that fails is answered with -1. */
    public static void main(String[] arguments) throws Exception {
        Timer timer = new Timer();
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            try {
                System.out.println(timer.answer(List.of(line.split("\t"))));
            } catch (Exception | StackOverflowError failure) {
                System.err.println(failure);
                System.out.println(-1);
            }
        }
    }
}
