"""Compiles shaders with a Sheen that is unpacked in the workspace's folder `sheen`."""

def _sheen_shaders(ctx):
    outputs = []
    for source in ctx.files.srcs:
        name = source.basename + (".h" if ctx.attr.embed else ".spv")
        output = ctx.actions.declare_file(ctx.label.name + "/" + name)
        arguments = ctx.actions.args().add_all(["opt", source, "-o", output])
        arguments.add_all(["--header"] if ctx.attr.embed else [])
        arguments.add_all(ctx.attr.flags)
        ctx.actions.run(
            executable = ctx.file._program,
            arguments = [arguments],
            inputs = [source] + ctx.files.hdrs,
            tools = ctx.files._libraries,
            outputs = [output],
            mnemonic = "Sheen",
            progress_message = "Compiling shader %{input}",
        )
        outputs.append(output)
    return [DefaultInfo(files = depset(outputs))]

sheen_shaders = rule(
    implementation = _sheen_shaders,
    doc = "Compiles each shader in an action of its own.",
    attrs = {
        "srcs": attr.label_list(allow_files = True, doc = "The shaders."),
        "hdrs": attr.label_list(allow_files = True, doc = "Every file that they include."),
        "flags": attr.string_list(doc = "For `sheen opt`. Paths start at the workspace's root."),
        "embed": attr.bool(doc = "Gives headers for C and C++ in place of modules."),
        "_program": attr.label(default = "//:sheen/bin/sheen", allow_single_file = True, cfg = "exec"),
        "_libraries": attr.label(default = "//:sheen_libraries", cfg = "exec"),
    },
)
