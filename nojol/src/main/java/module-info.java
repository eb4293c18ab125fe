/** Lets the pattern library load without JOL. */
module org.urlonce.nojol {
  exports org.openjdk.jol.info;
}
