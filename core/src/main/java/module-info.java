/** Removes duplicates from URL lists of any size. All but {@link org.urlonce} is internal. */
@SuppressWarnings("requires-automatic") // ICU4J has a module name, but no descriptor.
module org.urlonce {
  exports org.urlonce;

  requires transitive org.jspecify;
  requires com.github.luben.zstd_jni;
  requires com.ibm.icu;
  requires com.dynatrace.hash4j;
  requires jdk.unsupported;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;
}
