/** Says what each URL rule would merge, from one read. */
@NullMarked
package org.urlonce.survey;

import org.jspecify.annotations.NullMarked;
