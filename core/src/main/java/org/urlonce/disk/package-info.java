/** All reading, writing, syncing and renaming of files, behind one seam that tests can break. */
@NullMarked
package org.urlonce.disk;

import org.jspecify.annotations.NullMarked;
