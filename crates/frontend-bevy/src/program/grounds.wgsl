// The colour of the ground at a pixel. Places and lengths are in tiles, and colours in sRGB.

#import bevy_sprite::mesh2d_vertex_output::VertexOutput

struct Sheet {
    // By ground: its colour, and then its surface.
    looks: array<vec4<f32>, 16>,
    origin: vec2<i32>,
    stride: f32,
    tile_side: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sheet: Sheet;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var texels: texture_2d<f32>;

// The numbers of `Surface`. The last two are raised, and the two before them wet.
const GRASS = 0.0;
const ROAD = 1.0;
const MUD = 2.0;
const DOTTED = 3.0;
const SHALLOWS = 4.0;
const WATER = 5.0;
const WALL = 6.0;
const HATCHED = 7.0;

const INK = vec3(0.15, 0.13, 0.11);
const SAND = vec3(0.89, 0.83, 0.64);
const FOAM = vec3(0.9, 0.96, 0.97);

// A tile of fewer pixels is only its colour.
const LEAST_PIXELS = 3.5;
// The part of a raised tile that shows its front, and how far its shadow falls.
const FRONT = 0.42;
const SHADOW = 0.38;

// The side of a pixel.
var<private> pixel: f32;

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    pixel = abs(dpdx(mesh.uv.x));
    var colour: vec3<f32>;
    if sheet.stride > 1.0 || pixel * LEAST_PIXELS > 1.0 {
        colour = from_afar(mesh.uv);
    } else if is_raised(look_at(mesh.uv)) {
        colour = raised(mesh.uv);
    } else {
        colour = flat_ground(mesh.uv) * (1.0 - 0.3 * shadow(mesh.uv));
    }
    return vec4(pow((saturate(colour) + 0.055) / 1.055, vec3(2.4)), 1.0);
}

// Reading the sheet. Its rim goes on beyond it.

fn texel(at: vec2<f32>) -> vec4<f32> {
    let last = vec2<i32>(textureDimensions(texels)) - 1;
    return textureLoad(texels, clamp(vec2<i32>(floor(at)) - sheet.origin, vec2(0), last), 0);
}

fn look_at(at: vec2<f32>) -> vec4<f32> {
    return sheet.looks[u32(texel(at).a * 255.0 + 0.5)];
}

fn is_raised(look: vec4<f32>) -> bool {
    return look.w >= WALL;
}

fn is_wet(look: vec4<f32>) -> bool {
    return look.w == SHALLOWS || look.w == WATER;
}

// Patterns.

// From 0 to 1, and the same for the same square.
fn scatter(at: vec2<f32>) -> f32 {
    let square = bitcast<vec2<u32>>(vec2<i32>(floor(at)));
    var bits = (square.x * 0x9e3779b1u) ^ (square.y * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// Smooth, from -0.5 to 0.5.
fn noise(at: vec2<f32>) -> f32 {
    let way = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    let corner = floor(at);
    let upper = mix(scatter(corner), scatter(corner + vec2(1.0, 0.0)), way.x);
    let lower = mix(scatter(corner + vec2(0.0, 1.0)), scatter(corner + 1.0), way.x);
    return mix(upper, lower, way.y) - 0.5;
}

// 1 where `distance` is below `limit`, and 0 a pixel further on.
fn within(distance: f32, limit: f32) -> f32 {
    return saturate((limit - distance) / pixel + 0.5);
}

// Fades out a pattern of this size before it would flicker.
fn if_visible(size: f32) -> f32 {
    return smoothstep(2.0, 5.0, size / pixel);
}

// A `share` of the squares of this `side` have a spot. It gives the way from that, or a long one.
fn from_spot(at: vec2<f32>, side: f32, share: f32) -> vec2<f32> {
    let luck = scatter(at / side);
    let middle = 0.3 + 0.4 * fract(luck * vec2(37.0, 101.0));
    return select(vec2(9.0), (fract(at / side) - middle) * side, luck < share);
}

// The factor by which grass varies. Its patches are measured in units, as on an empty field.
fn meadow(at: vec2<f32>) -> vec3<f32> {
    let place = mat2x2(0.8, 0.6, -0.6, 0.8) * at * sheet.tile_side;
    let fine = noise(place / 11.0) * if_visible(0.7 / sheet.tile_side);
    let wide = noise(place / 70.0) * if_visible(4.0 / sheet.tile_side);
    return 1.0 + (fine + wide + 0.6 * noise(place / 600.0)) * vec3(0.13, 0.09, 0.08);
}

// Its colour, and the share of it that is raised.
fn relief(at: vec2<f32>) -> vec4<f32> {
    if sheet.stride > 1.0 {
        return texel(at);
    }
    let look = look_at(at);
    return vec4(look.rgb, f32(is_raised(look)));
}

// Texels are blended over no more than a pixel, so that they stay sharp.
fn blended(at: vec2<f32>) -> vec4<f32> {
    let corner = at / sheet.stride - 0.5;
    let way = saturate((fract(corner) - 0.5) * max(sheet.stride / pixel, 1.0) + 0.5);
    let upper = mix(relief(corner), relief(corner + vec2(1.0, 0.0)), way.x);
    let lower = mix(relief(corner + vec2(0.0, 1.0)), relief(corner + 1.0), way.x);
    return mix(upper, lower, way.y);
}

// What is raised has a dark edge at its lower right, which also makes a thin wall stand out.
fn from_afar(at: vec2<f32>) -> vec3<f32> {
    let here = blended(at);
    let drop = here.a - blended(at + 1.2 * pixel).a;
    return here.rgb * meadow(at) * (1.0 - clamp(0.5 * drop, -0.08, 0.4));
}

// Flat grounds. Each tile pulls at the places around it and the strongest ground wins, which rounds
// corners and smooths stairs, and leaves a straight edge where it is.

// The pull of three tiles in a row, at this part of the middle one.
fn pulls(part: f32) -> vec3<f32> {
    let rest = 1.0 - part;
    let sides = 0.5 * vec2(rest * rest, part * part);
    // The spline alone would shrink a single tile to a speck.
    let bulge = 6.4 * part * part * rest * rest;
    return vec3(sides.x, 1.0 - sides.x - sides.y + bulge, sides.y);
}

// Water and roads hold together at a corner, and what is natural has ragged edges.
fn strength(look: vec4<f32>, ragged: f32) -> f32 {
    if is_raised(look) {
        return 0.0;
    } else if is_wet(look) {
        return 1.25 + 0.5 * ragged;
    } else if look.w == MUD {
        return 1.05 - 1.1 * ragged;
    }
    return select(1.4 + 0.2 * ragged, 1.0, look.w == GRASS);
}

fn flat_ground(at: vec2<f32>) -> vec3<f32> {
    let across = pulls(fract(at.x));
    let down = pulls(fract(at.y));
    let ragged = noise(at * 1.7);
    var looks: array<vec4<f32>, 9>;
    var pull: array<f32, 9>;
    var total = 0.0;
    var wet = 0.0;
    var is_alone = true;
    for (var nth = 0; nth < 9; nth++) {
        let look = look_at(at + vec2(f32(nth % 3 - 1), f32(nth / 3 - 1)));
        looks[nth] = look;
        pull[nth] = across[nth % 3] * down[nth / 3] * strength(look, ragged);
        is_alone = is_alone && all(look == looks[0]);
        total += pull[nth];
        wet += select(0.0, pull[nth], is_wet(look));
    }

    if is_alone {
        return surface(looks[4], at, 0.5, select(-0.5, 0.5, is_wet(looks[4])));
    }

    var dry = 0.0;
    var first = looks[4];
    var second = looks[4];
    var best = vec2(0.0);
    for (var nth = 0; nth < 9; nth++) {
        var sum = 0.0;
        for (var other = 0; other < 9; other++) {
            sum += select(0.0, pull[other], all(looks[other] == looks[nth]));
        }
        dry = max(dry, select(sum, 0.0, is_wet(looks[nth])));
        if sum > best.x {
            second = first;
            first = looks[nth];
            best = vec2(sum, best.x);
        } else if sum > best.y && any(looks[nth] != first) {
            second = looks[nth];
            best.y = sum;
        }
    }

    // Near an edge, these are about the distances from it.
    let inside = 0.5 * (best.x - best.y) / total;
    let offshore = wet / (wet + dry) - 0.5;
    let colour = surface(first, at, inside, offshore);
    if inside > pixel {
        return colour;
    }
    return mix(colour, surface(second, at, 0.0, offshore), within(inside, 0.0));
}

fn surface(look: vec4<f32>, at: vec2<f32>, inside: f32, offshore: f32) -> vec3<f32> {
    if is_wet(look) {
        return water(look, at, offshore);
    }
    var colour = look.rgb;
    let rim = within(inside, max(0.07, pixel));
    if look.w == GRASS {
        colour *= meadow(at);
        colour = mix(colour, SAND, within(-offshore, 0.24));
    } else if look.w == ROAD {
        let gravel = within(length(from_spot(at, 0.4, 0.3)), 0.04) * if_visible(0.2);
        colour *= 0.96 + 0.12 * inside + 0.05 * noise(at * 1.3) - 0.12 * gravel;
        colour = mix(colour, look.rgb * vec3(0.76, 0.72, 0.65), rim);
    } else if look.w == MUD {
        let puddle = within(length(from_spot(at, 0.7, 0.4) * vec2(0.55, 1.0)), 0.07);
        colour *= 1.0 + 0.2 * noise(at * 2.2) - 0.2 * puddle * if_visible(0.25) - 0.08 * rim;
    } else {
        let spot = within(length(fract(vec2(at.x + at.y, at.x - at.y) * 1.5) - 0.5) / 2.1, 0.055);
        colour *= 1.0 + 0.06 * noise(at) - 0.13 * spot * if_visible(0.25) - 0.18 * rim;
    }
    // The bank is damp.
    return colour * (1.0 - 0.14 * within(-offshore, 0.07));
}

fn water(look: vec4<f32>, at: vec2<f32>, offshore: f32) -> vec3<f32> {
    let depth = smoothstep(0.05, 0.5, offshore);
    var colour = mix(mix(look.rgb, vec3(0.6, 0.85, 0.86), 0.6), look.rgb, depth);
    colour *= 1.0 + 0.1 * noise(at / 3.0) * depth;
    if look.w == WATER {
        let wave = from_spot(at, 1.3, 0.45);
        let crest = within(abs(wave.y + 0.04 * cos(wave.x * 17.0)), 0.025);
        let opacity = 0.45 * within(abs(wave.x), 0.28) * depth * if_visible(0.4);
        colour = mix(colour, FOAM, crest * opacity);
    } else {
        let stone = length(from_spot(at, 0.55, 0.7) * vec2(0.8, 1.0));
        colour = mix(colour, SAND, 0.2);
        colour = mix(colour, FOAM, 0.6 * within(stone, 0.125));
        colour = mix(colour, vec3(0.6, 0.6, 0.56), within(stone, 0.09));
    }
    return mix(colour, FOAM, 0.75 * within(offshore, 0.06));
}

// Raised grounds keep to their squares, and are lit from the upper left.

// 1 if the tile so far from this place is not raised.
fn is_low(at: vec2<f32>, across: f32, down: f32) -> f32 {
    return select(1.0, 0.0, is_raised(look_at(at + vec2(across, down))));
}

fn shadow(at: vec2<f32>) -> f32 {
    let fall = 1.0 - smoothstep(vec2(0.4 * SHADOW), vec2(SHADOW), fract(at));
    let upper = mix(is_low(at, 0.0, -1.0), is_low(at, -1.0, -1.0), fall.x);
    let beside = mix(1.0, is_low(at, -1.0, 0.0), fall.x);
    return 1.0 - mix(beside, upper, fall.y);
}

// The factor by which stones of this size vary, with the joints between them.
fn masonry(at: vec2<f32>, size: vec2<f32>) -> f32 {
    let stone = at / size + vec2(0.5 * floor(at.y / size.y), 0.0);
    let to_joint = (0.5 - abs(fract(stone) - 0.5)) * size;
    let joint = within(min(to_joint.x, to_joint.y), 0.015);
    return 1.0 + (0.12 * (scatter(stone) - 0.5) - 0.18 * joint) * if_visible(size.y);
}

fn raised(at: vec2<f32>) -> vec3<f32> {
    let look = look_at(at);
    let part = fract(at);
    // Only the nearer neighbour on each axis matters.
    let side = select(vec2(-1.0), vec2(1.0), part > vec2(0.5));
    let to_side = 0.5 - abs(part - 0.5);
    let low = vec3(is_low(at, side.x, 0.0), is_low(at, 0.0, side.y), is_low(at, side.x, side.y));
    let to_edges = vec3(to_side, max(to_side.x, to_side.y)) + 1.0 - low;
    let to_edge = min(to_edges.x, min(to_edges.y, to_edges.z));

    var top = look.rgb * 1.12;
    var front = look.rgb * 0.7;
    if look.w == WALL {
        top *= masonry(at, vec2(0.5, 0.5));
        front *= masonry(at - vec2(0.0, floor(at.y) + 1.0), vec2(0.5, FRONT / 2.0));
    } else {
        let stripe = within(abs(fract((at.x + at.y) * 2.0) - 0.5) / 2.83, 0.05);
        top = look.rgb * (1.0 - 0.25 * stripe * if_visible(0.6));
    }
    let is_lit = max(low.x * f32(side.x < 0.0) * within(to_side.x, 0.14),
        low.y * f32(side.y < 0.0) * within(to_side.y, 0.14));
    top = mix(top, vec3(1.0), 0.25 * is_lit);
    let colour = mix(top, front, is_low(at, 0.0, 1.0) * within(1.0 - part.y, FRONT));
    return mix(colour, INK, 0.75 * within(to_edge, max(0.045, 0.6 * pixel)));
}
