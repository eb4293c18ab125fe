/**
 * Removes duplicates from URL lists of any size: exactly, in input order and within a memory
 * budget. Describe the work as a {@link org.urlonce.Job} and give it to {@link
 * org.urlonce.UrlOnce#run}.
 */
@NullMarked
package org.urlonce;

import org.jspecify.annotations.NullMarked;
