package dev.baton.spring.internal.method;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ObjectUtils;

/** The {@code key} attribute of an annotation: parsed and checked once, then evaluated on each call's arguments. */
public final class KeyExpression {

    private static final int MAX_KEYS = 1000;

    private final AnnotatedMethod<?> annotated;
    private final Map<String, Integer> parameters = new HashMap<>();
    private final List<SpelExpression> parts = new ArrayList<>();
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    public KeyExpression(AnnotatedMethod<?> annotated, String[] sources) {
        this.annotated = annotated;
        for (int i = 0; i < annotated.method().getParameterCount(); i++) {
            parameters.put("p" + i, i);
            parameters.put("a" + i, i);
        }
        // The names that stand beside the annotation win over an overriding method's.
        addParameterNames(annotated.method());
        addParameterNames(annotated.declaration());
        shared.setBeanResolver(new BeanFactoryResolver(annotated.beans()));
        for (String source : sources) {
            parts.add(parse(annotated.text(source)));
        }
    }

    /** Tells whether the annotation has no key. */
    public boolean isEmpty() {
        return parts.isEmpty();
    }

    /**
     * Returns the {@linkplain KeyText text} of each key for one call: one, or one for each element of a part that is a
     * collection or array. Not for an {@linkplain #isEmpty empty} expression.
     *
     * @throws IllegalArgumentException if the arguments give no usable key
     */
    public List<String> keys(@Nullable Object[] arguments) {
        try {
            @Nullable Object[] values = new Object[parts.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = evaluate(parts.get(i), arguments);
            }
            List<String> keys = new ArrayList<>(1);
            expand(values, 0, keys);
            return keys;
        } catch (IllegalArgumentException | ExpressionException e) {
            List<String> sources =
                    parts.stream().map(SpelExpression::getExpressionString).toList();
            throw new IllegalArgumentException(
                    "The key " + sources + " of " + annotated.label() + " is unusable: " + e.getMessage(), e);
        }
    }

    private @Nullable Object evaluate(SpelExpression part, @Nullable Object[] arguments) {
        StandardEvaluationContext context = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                Integer index = parameters.get(name);
                return index == null ? null : arguments[index];
            }
        };
        shared.applyDelegatesTo(context);
        return part.getValue(context);
    }

    /** Adds a key for each combination of the elements of the parts from {@code index} on. */
    private static void expand(@Nullable Object[] values, int index, List<String> keys) {
        if (index == values.length) {
            if (keys.size() == MAX_KEYS) {
                throw new IllegalArgumentException("it has over " + MAX_KEYS + " elements");
            }
            keys.add(KeyText.of(values));
            return;
        }
        Object value = values[index];
        Collection<?> elements = elementsOf(value);
        if (elements == null) {
            expand(values, index + 1, keys);
            return;
        }
        if (elements.isEmpty()) {
            throw new IllegalArgumentException("it has no elements");
        }
        for (Object element : elements) {
            values[index] = element;
            expand(values, index + 1, keys);
        }
        values[index] = value;
    }

    private static @Nullable Collection<?> elementsOf(@Nullable Object value) {
        // Bytes and characters are one value in pieces, not a list of keys.
        if (ObjectUtils.isArray(value) && !(value instanceof byte[]) && !(value instanceof char[])) {
            return Arrays.asList(ObjectUtils.toObjectArray(value));
        }
        return value instanceof Collection<?> collection ? collection : null;
    }

    private void addParameterNames(Method method) {
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        for (int i = 0; names != null && i < names.length; i++) {
            parameters.put(names[i], i);
        }
    }

    private SpelExpression parse(String source) {
        if (source.isBlank()) {
            throw new IllegalArgumentException("a key is blank; leave the attribute out to use the name alone");
        }
        try {
            SpelExpression expression = new SpelExpressionParser().parseRaw(source);
            check(expression.getAST(), false);
            return expression;
        } catch (ExpressionException e) {
            throw new IllegalArgumentException("its key is not valid SpEL: " + e.getMessage(), e);
        }
    }

    /** Refuses references that no call could resolve. There is no root object, so a property needs a subject. */
    private void check(SpelNode node, boolean hasSubject) {
        String text = node.toStringAST();
        if (node instanceof VariableReference) {
            checkVariable(text.substring(1), hasSubject);
        } else if (node instanceof PropertyOrFieldReference && !hasSubject) {
            throw new IllegalArgumentException("its key has the bare word " + text + "; write #" + text
                    + " for a parameter or '" + text + "' for text");
        } else if (node instanceof BeanReference bean && !annotated.beans().containsBean(bean.getName())) {
            throw new IllegalArgumentException("its key names " + text + ", which is not a bean");
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            boolean follows = node instanceof CompoundExpression && i > 0;
            check(node.getChild(i), hasSubject || follows || node instanceof Projection || node instanceof Selection);
        }
    }

    private void checkVariable(String name, boolean hasSubject) {
        if (parameters.containsKey(name) || (hasSubject && name.equals("this"))) {
            return;
        }
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(annotated.declaration());
        throw new IllegalArgumentException("its key names #" + name + ", but "
                + (names == null
                        ? "the class was compiled without -parameters; add that flag, or write #p0 for the first one"
                        : "its parameters are " + Arrays.toString(names)));
    }
}
