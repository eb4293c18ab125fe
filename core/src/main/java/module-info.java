/** Removes duplicates from URL files of any size. Only the package {@link org.urlonce} is API. */
// ICU4J has a module name but no descriptor, and our other modules are built after this one.
@SuppressWarnings({"requires-automatic", "module"})
module org.urlonce {
  exports org.urlonce;
  exports org.urlonce.bytes to
      org.urlonce.parquet,
      org.urlonce.store;
  exports org.urlonce.codec to
      org.urlonce.parquet;
  exports org.urlonce.disk to
      org.urlonce.parquet,
      org.urlonce.store;
  exports org.urlonce.format to
      org.urlonce.parquet;
  exports org.urlonce.format.columns to
      org.urlonce.parquet;
  exports org.urlonce.format.json to
      org.urlonce.parquet;
  exports org.urlonce.group to
      org.urlonce.store;
  exports org.urlonce.key to
      org.urlonce.parquet;
  exports org.urlonce.settings to
      org.urlonce.parquet,
      org.urlonce.store;
  exports org.urlonce.sort to
      org.urlonce.store;
  exports org.urlonce.spill to
      org.urlonce.parquet,
      org.urlonce.store;
  exports org.urlonce.work to
      org.urlonce.parquet,
      org.urlonce.store;

  uses org.urlonce.format.columns.ColumnFormat;

  requires transitive org.jspecify;
  requires com.github.luben.zstd_jni;
  requires jlibdeflate;
  requires org.urlonce.regex;
  requires org.jsoup;
  requires org.commonmark;
  requires com.ibm.icu;
  requires com.dynatrace.hash4j;
  requires org.nibor.autolink;
  requires java.xml;
  requires jdk.unsupported;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;
}
