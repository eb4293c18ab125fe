/** The methods: each finds equal keys in its own way, and gives a verdict on every record. */
@NullMarked
package org.urlonce.decide;

import org.jspecify.annotations.NullMarked;
