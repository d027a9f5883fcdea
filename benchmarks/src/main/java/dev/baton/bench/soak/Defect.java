package dev.baton.bench.soak;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.core.io.ClassPathResource;

/**
 * A bug planted in Baton, to show that the soak finds it. Baton has no switch for one: a changed copy of one of its
 * files goes first on the workers' class path.
 */
enum Defect {
    /** A release deletes the lock, whoever holds it. */
    NO_OWNER_CHECK,
    /** A holder counts its lease from the arrival of a grant, rather than from the sending of its request. */
    DEADLINE_FROM_REPLY,
    /** The rows that should be fenced are not. This one is a setting. */
    FENCE_OFF;

    private static final String SCRIPT = "dev/baton/scripts/lock-steps.lua";
    private static final String TIMING = "dev/baton/internal/engine/Timing.class";

    void plant(Path classes) throws IOException {
        if (this == NO_OWNER_CHECK) {
            write(classes.resolve(SCRIPT), scriptWithoutOwnerCheck());
        } else if (this == DEADLINE_FROM_REPLY) {
            write(classes.resolve(TIMING), timingFromNow());
        }
    }

    private static byte[] scriptWithoutOwnerCheck() throws IOException {
        String script = new ClassPathResource(SCRIPT).getContentAsString(StandardCharsets.UTF_8);
        String changed = script.replaceFirst(
                "local function release\\(key,.*", "$0 redis.call('DEL', key) plain[key], saved[key] = nil, nil");
        requireFound(!changed.equals(script), "release(key, ...) in " + SCRIPT);
        return changed.getBytes(StandardCharsets.UTF_8);
    }

    /** Starts {@code deadline(sentAt, life)} with {@code sentAt = System.nanoTime()}. */
    private static byte[] timingFromNow() throws IOException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        AtomicBoolean found = new AtomicBoolean();
        ClassVisitor changer = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generics, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, generics, thrown);
                if (name.equals("deadline") && type.equals("(JJ)J")) {
                    found.set(true);
                    method.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/System", "nanoTime", "()J", false);
                    method.visitVarInsn(Opcodes.LSTORE, 1);
                }
                return method;
            }
        };
        try (InputStream original = new ClassPathResource(TIMING).getInputStream()) {
            new ClassReader(original).accept(changer, 0);
        }
        requireFound(found.get(), "deadline(long, long) in " + TIMING);
        return writer.toByteArray();
    }

    private static void requireFound(boolean found, String place) {
        if (!found) {
            throw new IllegalStateException("There is no " + place + " any more: tell Defect where it went");
        }
    }

    private static void write(Path file, byte[] content) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, content);
    }
}
