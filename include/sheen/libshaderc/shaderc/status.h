#ifndef SHADERC_STATUS_H_
#define SHADERC_STATUS_H_
/* NOLINTBEGIN: this is C, and the names are shaderc's */

typedef enum {
  shaderc_compilation_status_success,
  shaderc_compilation_status_invalid_stage, /* neither the kind nor a pragma gives one */
  shaderc_compilation_status_compilation_error,
  shaderc_compilation_status_internal_error,
  shaderc_compilation_status_null_result_object,
  shaderc_compilation_status_invalid_assembly,
  /* No function returns these three. */
  shaderc_compilation_status_validation_error,
  shaderc_compilation_status_transformation_error,
  shaderc_compilation_status_configuration_error
} shaderc_compilation_status;

/* NOLINTEND */
#endif
