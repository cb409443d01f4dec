"""GLSL that takes the place of VTK's lighting. Directions are along the shade grid's axes.

Colours are squared and rooted in place of the sRGB curve, which is slow without a graphics card.
"""

_START = """
  vec3 eye = mat3(viewToAxes) * normalize(-vertexVC.xyz);
"""

_READ_SHADE = """
  vec4 place = viewToAxes * vertexVC;
  vec3 at = clamp(place.xyz * cellsAMetre + n * 0.6, vec3(0.5), cells - 0.5);
  float layer = floor(at.z - 0.5);
  vec2 below = vec2(at.x * 0.5 / cells.x, (at.y / cells.y + layer) / cells.z);
  vec2 above = below + vec2(0.0, 1.0 / cells.z);
  float rise = at.z - 0.5 - layer;
  vec4 sides = mix(texture(shade, below), texture(shade, above), rise);
  vec4 sky = mix(texture(shade, below + vec2(0.5, 0.0)), texture(shade, above + vec2(0.5, 0.0)), rise);
  vec3 pane = (axesToPanes * place).xyz;
  float beam = texture(detail, pane.xy).b * step(0.0, pane.z) * shaded;
  sides = mix(vec4(1.0), sides, shaded);
  sky = mix(vec4(1.0, 1.0, 0.0, 0.3), sky, shaded);
"""

_READ_FLOOR = """
  vec2 fine = texture(detail, at.xy / cells.xy).rg;
  sky.xy = vec2(sky.x * (0.35 + 0.65 * sky.x) * (0.84 + 0.16 * fine.y), 1.0) * fine;
"""

_LIGHT = """
  vec3 toward = max(n, 0.0), away = max(-n, 0.0);
  toward *= toward;
  away *= away;
  float clear = toward.x * sides.x + away.x * sides.y + toward.y * sides.z + away.y * sides.w
    + toward.z * sky.x + away.z * 0.36 * (sides.x + sides.y + sides.z + sides.w);
  float facing = max(dot(n, eye), 0.0);
  float sunlit = dot(n, sun);
  vec3 ambient = vec3(0.44, 0.45, 0.475) + sky.w * vec3(0.13, 0.14, 0.16);
  vec3 key = vec3(0.24, 0.226, 0.2) * (1.0 + 0.7 * toward.z) + beam * sky.y * vec3(0.95, 0.87, 0.7);
  vec3 light = vec3(0.235, 0.218, 0.2) * (1.0 - 0.3 * toward.z)
    + clear * (ambient + 0.17 * facing + 0.07 * n.z + 0.04 * sunlit)
    + max(sunlit, 0.0) * sky.y * key
    + sky.z * vec3(0.5, 0.31, 0.14);

  vec3 mirrored = reflect(-eye, n);
  float gloss = (1.0 - roughness) * (1.0 - roughness);
  float glint = max(dot(mirrored, sun), 0.0);
  glint *= glint;
  glint *= glint;
  float graze = (1.0 - facing) * (1.0 - facing);
  // Metal shows broad bands, as if it mirrored windows.
  float drift = 0.55 * (place.x + place.y) + 0.16 * place.z;
  float band = abs(fract(0.9 * (mirrored.x + mirrored.y) + drift) - 0.5);
  float sheen = 0.72 + 0.5 * smoothstep(0.05, 0.5, band) + 0.2 * mirrored.z;
  vec3 lit = base * base * light * mix(1.0, sheen, metallic)
    + gloss * clear * (0.1 * glint * glint * sky.y + 0.14 * graze * graze);
  vec3 glowing = glow * glow * grain * grain * (0.75 + 1.3 * facing * facing) + lit * 0.3;
  lit = mix(lit, glowing, step(0.01, glow.r + glow.g + glow.b));
  // Roll off highlights, so that white things keep their form.
  float peak = max(max(lit.r, lit.g), max(lit.b, 0.76)), over = peak - 0.76;
  lit = mix(lit / peak, vec3(1.0), min(0.45 * over, 0.6)) * (0.76 + over / (1.0 + 3.4 * over));
  gl_FragData[0] = vec4(mix(sqrt(lit), tint.rgb, tint.a * (0.7 + 0.9 * graze)), opacity);
"""

# These go before a textured surface's shader. Fine cane would vanish in an average of its holes, and show
# moiré if each pixel read its own centre, so from afar pixels read the full image at scattered places.
CUT_OUT = """
  vec2 scatter = fract(52.98 * fract(gl_FragCoord.xy * mat2(0.0671, 0.00584, 0.00731, 0.0853))) - 0.5;
  mat2 pixel = mat2(dFdx(tcoordVCVSOutput), dFdy(tcoordVCVSOutput));
  scatter *= smoothstep(1.0, 3.0, length(fwidth(tcoordVCVSOutput) * vec2(textureSize(albedo, 0))));
  if (textureLod(albedo, tcoordVCVSOutput + pixel * scatter, 0.0).a < cutoff) discard;
"""
BLEND = "  opacity *= texture(albedo, tcoordVCVSOutput).a;"

# A hazy view through a window: sky over a line of trees, fading to plain glare when seen from above.
OUTDOORS = f"""{_START}
  float bearing = atan(eye.y, eye.x), up = -eye.z;
  float trees = 0.02 + 0.022 * sin(bearing * 11.0) + 0.012 * sin(bearing * 29.0);
  vec3 air = mix(vec3(0.95, 0.97, 0.985), vec3(0.72, 0.85, 0.97), smoothstep(0.0, 0.4, abs(up)));
  vec3 land = mix(vec3(0.8, 0.89, 0.96), vec3(0.76, 0.84, 0.75), smoothstep(-0.33, -0.02, up));
  gl_FragData[0] = vec4(mix(land, air, smoothstep(-0.025, 0.025, up - trees)), 1.0);
"""


def surface_shader(*, textured: bool, on_floor: bool) -> str:
    albedo = "texture(albedo, tcoordVCVSOutput).rgb" if textured else "vec3(1.0)"
    # A constant normal lets the compiler drop the reads that a floor does not need.
    normal = "vec3(0.0, 0.0, 1.0)" if on_floor else "mat3(viewToAxes) * normalVCVSOutput"
    inputs = f"  vec3 grain = {albedo}, base = diffuseColor * grain;\n  vec3 n = {normal};"
    return f"{_START}{inputs}{_READ_SHADE}{_READ_FLOOR * on_floor}{_LIGHT}"
