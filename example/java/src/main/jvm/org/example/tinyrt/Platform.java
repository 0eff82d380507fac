package org.example.tinyrt;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** The desktop's half of what differs between platforms. */
final class Platform {
  private Platform() {}

  /** Loads a library from native/PLATFORM/ in the JAR, or else from java.library.path. */
  public static void loadLibrary(String name) {
    String folder = "native/" + describe() + "/";
    String file = System.mapLibraryName(name);
    URL packed = Platform.class.getResource("/" + folder + file);
    if (packed == null) {
      System.loadLibrary(name);
      return;
    }
    try {
      Path directory = Files.createTempDirectory(name);
      directory.toFile().deleteOnExit();
      List<Path> libraries = unpack((JarURLConnection) packed.openConnection(), folder, directory);
      // Elsewhere a library finds those beside it. Windows finds those that are already loaded.
      if (describe().startsWith("windows")) {
        boolean progress = true;
        while (progress) {
          progress = libraries.removeIf(Platform::tryToLoad);
        }
      }
      System.load(directory.resolve(file).toString());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack " + packed, e);
    }
  }

  /** Returns the platform's name, as the JAR's folders spell it. */
  public static String describe() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String system = os.startsWith("windows") ? "windows" : os.startsWith("mac") ? "macos" : os;
    String arch = System.getProperty("os.arch");
    switch (arch) {
      case "amd64":
      case "x86_64":
        return system + "-x64";
      case "aarch64":
        return system + "-arm64";
      case "arm":
        return system + "-armv7";
      default:
        return system + "-" + arch;
    }
  }

  private static List<Path> unpack(JarURLConnection connection, String folder, Path directory)
      throws IOException {
    connection.setUseCaches(false); // or closing the JAR would close it for others
    List<Path> libraries = new ArrayList<>();
    try (JarFile jar = connection.getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.startsWith(folder) && !entry.isDirectory()) {
          Path library = directory.resolve(name.substring(name.lastIndexOf('/') + 1));
          try (InputStream content = jar.getInputStream(entry)) {
            Files.copy(content, library);
          }
          library.toFile().deleteOnExit();
          libraries.add(library);
        }
      }
    }
    return libraries;
  }

  private static boolean tryToLoad(Path library) {
    try {
      System.load(library.toString());
      return true;
    } catch (UnsatisfiedLinkError needsAnother) {
      return false;
    }
  }
}
