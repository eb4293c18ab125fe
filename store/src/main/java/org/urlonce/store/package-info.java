/** Remembers URLs between runs, on disk and safe from crashes. See {@link SeenStore}. */
@NullMarked
package org.urlonce.store;

import org.jspecify.annotations.NullMarked;
