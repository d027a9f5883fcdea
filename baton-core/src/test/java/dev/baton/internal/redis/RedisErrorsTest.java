package dev.baton.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisCommandExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts are replies of Redis 6.2, 7.0 and 8.8 and of Valkey 9.1, some of them shortened. */
class RedisErrorsTest {

    private static final String FROM_SCRIPT_ON_6_2 = "ERR Error running script"
            + " (call to f_a2198149416566ade887d2f573fb21b838102e83): @user_script:1: @user_script: 1: ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "READONLY You can't write against a read only replica. script: on @user_script:1.",
                FROM_SCRIPT_ON_6_2 + "-READONLY You can't write against a read only replica.",
                FROM_SCRIPT_ON_6_2 + "-NOREPLICAS Not enough good replicas to write.",
                "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.",
                "ERR WAIT cannot be used with replica instances.",
                "@user_script: 1: Lua script attempted to access a non local key in a cluster node",
                "ERR Script attempted to access a non local key in a cluster node",
                "ERR Attempted to access a non local key in a cluster node"
            })
    void refusalsOfAFailoverOrAMigrationPass(String reply) {
        assertThat(RedisErrors.mayPass(new RedisCommandExecutionException(reply)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                FROM_SCRIPT_ON_6_2 + "-OOM command not allowed when used memory > 'maxmemory'.",
                FROM_SCRIPT_ON_6_2 + "The user executing the script can't run this command or subcommand",
                "ERR ACL failure in script: User default has no permissions to run the 'time' command"
            })
    void refusalsThatNeedAnOperatorDoNotPass(String reply) {
        assertThat(RedisErrors.mayPass(new RedisCommandExecutionException(reply)))
                .isFalse();
    }

    @Test
    void codeIsFoundInsideTheWrappingOfRedis6() {
        var failure = new RedisCommandExecutionException(FROM_SCRIPT_ON_6_2 + "-READONLY You can't write");

        assertThat(RedisErrors.hasCode(failure, "READONLY")).isTrue();
        assertThat(RedisErrors.describe(failure)).isEqualTo("READONLY You can't write");
    }
}
