#pragma once

#include "ir/shader.h"
#include "reports/host/declarations.h"
#include "reports/host/names.h"

namespace sheen {

// These add to `host`, and take their names from `names`. `defaults` gives each constant's value before specialisation.

// A struct for each block and each target of a device address.
void add_host_structs(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host);
// Bindings, locations, specialisation ids and workgroup sizes.
void add_host_constants(const Shader& shader, const SideTable<Id>& defaults, HostNames& names, HostDeclarations& host);

}  // namespace sheen
