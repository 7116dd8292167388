package dev.bobbin.model;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** Why a job did not succeed. */
public enum ErrorCode {
    INVALID_REQUEST,
    REQUEST_TOO_LARGE,
    REQUEST_EXPIRED,
    FORBIDDEN,
    CONFLICT,
    JOB_NOT_FOUND,
    TEMPLATE_NOT_FOUND,
    TOO_MANY_JOBS,
    INPUT_NOT_FOUND,
    INPUT_TOO_LARGE,
    /** An input cannot be read as asked: binary, corrupt, or not in the charset that the request names. */
    INPUT_UNREADABLE,
    OUTPUT_EXISTS,
    /** An FTP or SFTP server refused a login, a folder or a file. */
    TRANSFER_FAILED,
    SUBMISSION_FAILED,
    TASK_FAILED,
    TIMEOUT,
    CANCELLED,
    DEPENDENCY_FAILED,
    OUTCOME_UNKNOWN,
    /** Also stands for a code that a later release has stored. */
    @JsonEnumDefaultValue
    INTERNAL_ERROR
}
