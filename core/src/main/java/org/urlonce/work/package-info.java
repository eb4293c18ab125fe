/** Threads, their order, and the sharing out of memory. */
@NullMarked
package org.urlonce.work;

import org.jspecify.annotations.NullMarked;
