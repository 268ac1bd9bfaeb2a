#include "programs/sheen/device_flags.h"

namespace sheen::cli {

DeviceFlags::DeviceFlags(Arguments& arguments) {
  arguments.section("Device");
  arguments.option("--device", "cpu|vulkan", device_, "Sheen's interpreter (the default), or the first Vulkan device");
  arguments.option("--subgroup-size", "N", subgroup_size_, "cpu: the invocations in a subgroup");
  arguments.option("--step-limit", "N", step_limit_, "cpu: stop a workgroup after N steps, or never with 0");
  arguments.flag("--no-checks", no_checks_, "cpu: do not look for undefined behaviour");
  arguments.section("Compiling");
}

DeviceOptions DeviceFlags::options() const {
  DeviceOptions options{.checks = !no_checks_};
  if (!subgroup_size_.empty()) options.subgroup_size = parse_count("--subgroup-size", "invocations", subgroup_size_);
  if (!step_limit_.empty()) options.step_limit = parse_count("--step-limit", "steps", step_limit_);
  if (device_ == "cpu") return options;
  if (device_ != "vulkan") usage_error("unknown device '" + device_ + "'; choose from cpu vulkan");
  if (options.subgroup_size || options.step_limit || no_checks_) {
    usage_error("--subgroup-size, --step-limit and --no-checks are only for --device=cpu");
  }
  return {.kind = DeviceKind::Vulkan};
}

}  // namespace sheen::cli
