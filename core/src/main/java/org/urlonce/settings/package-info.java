/**
 * What a job asks for, as values that are checked once. They may grow with each release, so they
 * are no API.
 */
@NullMarked
package org.urlonce.settings;

import org.jspecify.annotations.NullMarked;
