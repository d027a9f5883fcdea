package dev.baton.bench.soak;

/**
 * One acquisition. Times are {@link System#nanoTime}, which all JVMs on a Linux or macOS machine share.
 *
 * @param entered just after the lock was acquired
 * @param validUntil just before the library last said that the lock was held, or {@link #NONE}
 * @param written the value that the holder wrote to its row, if the database acknowledged the commit; or {@link #NONE}
 */
record Hold(int client, Work work, String name, long token, long entered, long validUntil, long written) {

    static final long NONE = Long.MIN_VALUE;

    static Hold parse(String line) {
        String[] words = line.split(" ", -1);
        return new Hold(
                Integer.parseInt(words[0]),
                Work.valueOf(words[1]),
                words[2].intern(),
                Long.parseLong(words[3]),
                Long.parseLong(words[4]),
                number(words[5]),
                number(words[6]));
    }

    String toLine() {
        return client + " " + work + " " + name + " " + token + " " + entered + " " + text(validUntil) + " "
                + text(written);
    }

    boolean wasValid() {
        return validUntil != NONE;
    }

    boolean wrote() {
        return written != NONE;
    }

    boolean succeeded() {
        return work.updatesRow() ? wrote() : wasValid();
    }

    private static String text(long number) {
        return number == NONE ? "-" : Long.toString(number);
    }

    private static long number(String text) {
        return text.equals("-") ? NONE : Long.parseLong(text);
    }
}
