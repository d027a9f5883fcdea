package dev.baton.build;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.FieldVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;

/** Looks up, among the libraries in a Spring Boot jar, each member that a class file refers to. */
final class Linkage {

    // The constant pool's tags for a field, a method and an interface's method (JVMS 4.4).
    private static final Set<Integer> MEMBER_TAGS = Set.of(9, 10, 11);

    private final Map<String, byte[]> classes = new HashMap<>();

    Linkage(Path bootJar) throws IOException {
        try (ZipFile jar = new ZipFile(bootJar.toFile())) {
            for (ZipEntry library :
                    jar.stream().filter(it -> it.getName().endsWith(".jar")).toList()) {
                try (ZipInputStream files = new ZipInputStream(jar.getInputStream(library))) {
                    for (ZipEntry file = files.getNextEntry(); file != null; file = files.getNextEntry()) {
                        classes.put(file.getName(), files.readAllBytes());
                    }
                }
            }
        }
    }

    /** Returns what the classes under this folder use and no library has. */
    Set<String> missingFor(String folder) {
        Set<String> missing = new TreeSet<>();
        classes.forEach((file, bytes) -> {
            if (file.startsWith(folder) && file.endsWith(".class")) {
                references(new ClassReader(bytes)).stream()
                        .filter(it -> !it.owner.startsWith("java/") && !it.owner.startsWith("["))
                        .filter(it -> !has(it.owner, it.member))
                        .forEach(it -> missing.add(it.owner + "." + it.member + " in " + file));
            }
        });
        return missing;
    }

    private record Reference(String owner, String member) {}

    private static List<Reference> references(ClassReader type) {
        List<Reference> references = new ArrayList<>();
        char[] buffer = new char[type.getMaxStringLength()];
        for (int i = 1; i < type.getItemCount(); i++) {
            int item = type.getItem(i);
            if (item > 0 && MEMBER_TAGS.contains(type.readByte(item - 1))) {
                int nameAndType = type.getItem(type.readUnsignedShort(item + 2));
                references.add(new Reference(
                        type.readClass(item, buffer),
                        type.readUTF8(nameAndType, buffer) + type.readUTF8(nameAndType + 2, buffer)));
            }
        }
        return references;
    }

    private boolean has(String owner, String member) {
        String file = owner + ".class";
        byte[] bytes = classes.containsKey(file) ? classes.get(file) : fromTheJdk(file);
        if (bytes == null) {
            return false;
        }
        ClassReader type = new ClassReader(bytes);
        if (members(type).contains(member)) {
            return true;
        }
        List<String> parents = new ArrayList<>(List.of(type.getInterfaces()));
        parents.add(type.getSuperName());
        return !member.startsWith("<init>") && parents.stream().anyMatch(it -> it != null && has(it, member));
    }

    private static Set<String> members(ClassReader type) {
        Set<String> members = new HashSet<>();
        type.accept(
                new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
                    @Override
                    public FieldVisitor visitField(
                            int access, String name, String descriptor, String signature, Object value) {
                        members.add(name + descriptor);
                        return null;
                    }

                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] thrown) {
                        members.add(name + descriptor);
                        return null;
                    }
                },
                ClassReader.SKIP_CODE);
        return members;
    }

    private static byte[] fromTheJdk(String file) {
        try (InputStream bytes = ClassLoader.getPlatformClassLoader().getResourceAsStream(file)) {
            return bytes == null ? null : bytes.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
