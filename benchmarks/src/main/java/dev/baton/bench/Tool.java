package dev.baton.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What {@code ./bench} and {@code ./soak} have in common as commands. */
public abstract class Tool implements Callable<Integer> {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 100,
            description = "Show this help.")
    boolean help;

    protected final PrintWriter out;
    protected final PrintWriter err;

    protected Tool(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    protected static PrintWriter console(PrintStream stream) {
        return new PrintWriter(stream, true, UTF_8);
    }

    /** Refuses the command line unless the condition holds. */
    protected static void require(boolean condition, String problem) {
        if (!condition) {
            throw new Misuse(problem);
        }
    }

    /** Returns the exit status: 2 for a wrong command line. */
    public final int execute(String... args) {
        CommandLine commandLine = new CommandLine(this).setOut(out).setErr(err);
        for (var option : commandLine.getCommandSpec().options()) {
            Class<?> type = option.auxiliaryTypes()[0];
            if (type.isEnum()) {
                acceptLabels(commandLine, type);
            }
        }
        return commandLine
                .setExecutionExceptionHandler((failure, line, parsed) -> {
                    if (failure instanceof Misuse) {
                        return line.getParameterExceptionHandler()
                                .handleParseException(new ParameterException(line, failure.getMessage()), args);
                    }
                    throw failure;
                })
                .execute(args);
    }

    private static <E> void acceptLabels(CommandLine commandLine, Class<E> type) {
        commandLine.registerConverter(type, text -> Labels.parse(type, text));
    }

    private static final class Misuse extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Misuse(String problem) {
            super(problem);
        }
    }
}
