/** Brings equal keys together and sums up what is known of each, by hashing. */
@NullMarked
package org.urlonce.group;

import org.jspecify.annotations.NullMarked;
