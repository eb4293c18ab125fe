/** What all formats have in common: records, their keys, and the {@link Layout} that finds them. */
@NullMarked
package org.urlonce.format;

import org.jspecify.annotations.NullMarked;
