/** The WHATWG URL Standard on bytes, and the rules that make two URLs the same. */
@NullMarked
package org.urlonce.url;

import org.jspecify.annotations.NullMarked;
