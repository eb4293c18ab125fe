/** The files of crawls and web archives: sitemaps, WARC, and the indexes CDX and CDXJ. */
@NullMarked
package org.urlonce.format.archive;

import org.jspecify.annotations.NullMarked;
