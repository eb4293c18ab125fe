/** CSV and TSV: their titles, headers, rows and cells. */
@NullMarked
package org.urlonce.format.table;

import org.jspecify.annotations.NullMarked;
