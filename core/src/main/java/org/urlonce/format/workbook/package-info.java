/** Reads xlsx workbooks, as tables or for their URLs. */
@NullMarked
package org.urlonce.format.workbook;

import org.jspecify.annotations.NullMarked;
