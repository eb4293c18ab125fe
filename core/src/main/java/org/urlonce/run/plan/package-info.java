/** Plans the keys, the memory and the methods of a job. */
@NullMarked
package org.urlonce.run.plan;

import org.jspecify.annotations.NullMarked;
