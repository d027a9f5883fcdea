package dev.baton.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import org.springframework.web.util.HtmlUtils;

/**
 * Ratios as an SVG bar chart. The scale is logarithmic and bars start at 1, so twice as slow is as long as twice as
 * fast. It brings its own background, and so reads the same on light and dark pages.
 */
final class Chart {

    private static final int WIDTH = 860;
    private static final int LEFT = 290;
    private static final int PLOT = 400;
    private static final int TOP = 70;
    private static final int ROW = 20;

    private final List<Ratio> ratios;
    private final int lowestPower;
    private final int highestPower;
    private final StringBuilder svg = new StringBuilder();

    private Chart(List<Ratio> ratios) {
        this.ratios = ratios;
        var powers = ratios.stream().mapToDouble(ratio -> log2(ratio.value())).summaryStatistics();
        lowestPower = (int) Math.floor(Math.min(0, powers.getMin()));
        highestPower = (int) Math.ceil(Math.max(1, powers.getMax()));
    }

    static String of(List<Ratio> ratios) {
        return new Chart(ratios).draw();
    }

    private String draw() {
        int bottom = TOP + ratios.size() * ROW;
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img'"
                        + " font-family='sans-serif' font-size='13' fill='#1f2328'>",
                WIDTH, bottom + 16);
        String title = "Baton's rate over the best peer's";
        add("<title>%s</title>", title);
        add("<rect width='100%%' height='100%%' rx='6' fill='#f6f8fa'/>");
        add("<text x='16' y='28' font-size='16' font-weight='bold'>%s</text>", title);
        add(
                "<text x='%d' y='28' text-anchor='end' fill='#59636e'>Logarithmic; right of 1x is faster</text>",
                WIDTH - 16);
        for (int power = lowestPower; power <= highestPower; power++) {
            add(
                    "<path d='M%.1f %dV%d' stroke='%s'/>",
                    x(power), TOP - 6, bottom + 2, power == 0 ? "#1f2328" : "#d1d9e0");
            add(
                    "<text x='%.1f' y='%d' text-anchor='middle' fill='#59636e'>%sx</text>",
                    x(power), TOP - 12, Report.number(Math.pow(2, power)));
        }
        for (int i = 0; i < ratios.size(); i++) {
            drawBar(ratios.get(i), TOP + i * ROW);
        }
        add("</svg>");
        return svg.toString();
    }

    private void drawBar(Ratio ratio, int y) {
        double end = x(log2(ratio.value()));
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 12, y + 14, escape(ratio.workload()));
        add(
                "<rect x='%.1f' y='%d' width='%.1f' height='14' fill='%s'/>",
                Math.min(x(0), end), y + 3, Math.abs(end - x(0)), ratio.value() < 1 ? "#bc4c00" : "#0969da");
        add(
                "<text x='%.1f' y='%d'><tspan font-weight='bold'>%sx</tspan> <tspan fill='#59636e'>%s</tspan></text>",
                Math.max(x(0), end) + 6, y + 14, Report.number(ratio.value()), escape(ratio.peer()));
    }

    private double x(double power) {
        return LEFT + PLOT * (power - lowestPower) / (highestPower - lowestPower);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static String escape(String text) {
        return HtmlUtils.htmlEscapeDecimal(text);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
