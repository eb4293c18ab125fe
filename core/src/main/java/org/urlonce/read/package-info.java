/**
 * What all steps of reading share. The steps are the packages below this one: find the sources,
 * unpack them, recognise them, cut them into chunks, and check the keys.
 */
@NullMarked
package org.urlonce.read;

import org.jspecify.annotations.NullMarked;
