package dev.baton.spring.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.util.HtmlUtils;

/** The console as one document. It holds no lock's data: its script fetches that, and writes it as text. */
final class ConsolePage {

    private final String template =
            read("console.html").replace("{{style}}", read("console.css")).replace("{{script}}", read("console.js"));

    String render() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        // Spring Security's CsrfToken, read by name since that library is optional.
        Object csrf = request == null ? null : request.getAttribute("_csrf", RequestAttributes.SCOPE_REQUEST);
        BeanWrapper token = csrf == null ? null : PropertyAccessorFactory.forBeanPropertyAccess(csrf);
        return template.replace("{{nonce}}", UUID.randomUUID().toString())
                .replace("{{csrfHeader}}", token == null ? "" : escaped(token, "headerName"))
                .replace("{{csrfToken}}", token == null ? "" : escaped(token, "token"));
    }

    private static String escaped(BeanWrapper bean, String property) {
        return HtmlUtils.htmlEscape(String.valueOf(bean.getPropertyValue(property)));
    }

    private static String read(String file) {
        try {
            return new ClassPathResource("/dev/baton/spring/console/" + file, ConsolePage.class)
                    .getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
