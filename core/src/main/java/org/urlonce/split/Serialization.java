package org.urlonce.split;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;

/** Turns plans and reports into bytes, so that no cluster's own serializer need know them. */
public final class Serialization {
  private Serialization() {}

  /** No task opens a local path of the job, so its text is enough. */
  private record PathText(String text) implements Serializable {
    private Object readResolve() {
      return Path.of(text);
    }
  }

  /** A listener stays behind. */
  private enum NoListener implements Listener {
    INSTANCE
  }

  public static byte[] write(Serializable value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            return object instanceof Path path
                ? new PathText(path.toString())
                : object instanceof Listener ? NoListener.INSTANCE : object;
          }
        }) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  public static <T> T read(byte[] bytes, Class<T> type) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new UrlOnceException("this machine lacks the class " + e.getMessage(), e);
    }
  }
}
