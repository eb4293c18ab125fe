package org.urlonce.cli.compare;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** An SVG picture of some rows, with a panel of bars side by side for each measure. */
public final class BarChart<T> {
  private static final int MARGIN = 16;
  private static final int LABELS_WIDTH = 200;
  private static final int PANEL_WIDTH = 170;
  private static final int LONGEST_BAR = 95;
  private static final int TOP = 68;
  private static final int ROW_HEIGHT = 26;
  private static final int LONGEST_TITLE = 110;

  private final String title;
  private final List<T> rows;
  private final Predicate<T> standsOut;
  private final StringBuilder body = new StringBuilder();
  private int right = LABELS_WIDTH;

  /** Starts a chart. Rows that stand out have another colour. */
  public BarChart(String title, List<T> rows, Function<T, String> labels, Predicate<T> standsOut) {
    this.title =
        title.length() <= LONGEST_TITLE
            ? title
            : "..." + title.substring(title.length() - LONGEST_TITLE);
    this.rows = rows;
    this.standsOut = standsOut;
    for (int i = 0; i < rows.size(); i++) {
      text(MARGIN, TOP + i * ROW_HEIGHT + 14, "normal", labels.apply(rows.get(i)));
    }
  }

  /** Adds a panel, whose values are shown in a format of {@link String#format}. */
  public BarChart<T> panel(String heading, String format, ToDoubleFunction<T> values) {
    double largest = rows.stream().mapToDouble(values).max().orElse(0);
    text(right, TOP - 10, "bold", heading);
    for (int i = 0; i < rows.size(); i++) {
      double value = values.applyAsDouble(rows.get(i));
      int length = value <= 0 ? 0 : Math.max(1, (int) (LONGEST_BAR * value / largest));
      int top = TOP + i * ROW_HEIGHT;
      body.append(
          String.format(
              Locale.ROOT,
              "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" fill=\"%s\"/>\n",
              right,
              top,
              length,
              standsOut.test(rows.get(i)) ? "#d9730d" : "#3b74b8"));
      text(right + length + 5, top + 14, "normal", String.format(Locale.ROOT, format, value));
    }
    right += PANEL_WIDTH;
    return this;
  }

  public String toSvg() {
    int height = TOP + rows.size() * ROW_HEIGHT + MARGIN / 2;
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" font-family="sans-serif" font-size="13" fill="#222">
        <title>%3$s</title>
        <rect width="%1$d" height="%2$d" fill="#fff"/>
        <text x="%4$d" y="26" font-size="15">%3$s</text>
        %5$s</svg>
        """,
        right,
        height,
        escape(title),
        MARGIN,
        body);
  }

  private void text(int x, int y, String weight, String text) {
    body.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%d\" y=\"%d\" font-weight=\"%s\">%s</text>\n",
            x,
            y,
            weight,
            escape(text)));
  }

  /** A file's name may hold markup, and characters that XML cannot hold at all. */
  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", "?");
  }
}
