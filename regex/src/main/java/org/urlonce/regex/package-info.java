/** Patterns that cannot hang a run: Trino's RE2/J, with its known faults mended. It is no API. */
@NullMarked
package org.urlonce.regex;

import org.jspecify.annotations.NullMarked;
