// Buffer device addresses: a struct that points to itself, pointers in locals and loops, and casts.
// Layout: scalar
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node { Node next; vec3 corners[2]; uint visits; };
layout(push_constant) uniform Roots { Node head; uvec2 spare; };
struct Cursor { Node at; uint steps; };

Cursor last(Node node) {
    Cursor cursor = Cursor(node, 0);
    for (; uint64_t(cursor.at.next) != 0; cursor.at = cursor.at.next) {
        if (atomicAdd(cursor.at.visits, 1) > 9) return cursor;
        cursor.steps++;
    }
    return cursor;
}

void main() {
    Cursor end = last(head);
    Node fresh = end.steps > 3 ? Node(spare) : head + 1;
    fresh.corners = end.at.corners;
    end.at.next = fresh;
}
