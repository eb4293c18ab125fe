/**
 * Data that does not fit in memory: a shuffle by address in a pool of pages, and checksummed files.
 */
@NullMarked
package org.urlonce.spill;

import org.jspecify.annotations.NullMarked;
