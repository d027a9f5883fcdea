package dev.baton.campus.common;

import jakarta.validation.Constraint;
import java.lang.annotation.ElementType;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.Payload;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jakarta.validation.constraints.Pattern;

/** Text from a user: not blank, and free of the characters that some databases cannot store. */
@NotBlank
@Pattern(regexp = "[^\\x00\\p{Cs}]*", message = "must not contain NUL or half a surrogate pair")
@Constraint(validatedBy = {})
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER})
public @interface Text {

    String message() default "";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};
}
