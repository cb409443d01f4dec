"""Placement's constants, by module. Costs are in voxels (vx), like the Chamfer distance that they add to.

What makes a room sound is in `engine.rules`, and what differs between classes in `resources/classes/`.
"""

# Every piece
STRETCH = 0.15  # share: the most that a model is stretched or squeezed along an axis, lest it look wrong
SQUEEZE = 1 - STRETCH + 0.001  # the least scale: a hair inside that limit, which rounding must not cross
MOST_SHIFT = 1.3  # m from its blob; farther off it is no longer the generator's layout
PER_VOXEL_SHIFTED = 0.3  # vx for each voxel that it is from its blob
PER_SQUEEZE = 3.0  # vx times the share taken off it
CRAMPED = 0.9  # vx where it has no room to be used, or leaves none for a neighbour
FOOTHOLD = 0.22  # m before a front: where the feet of its user go
GOOD_FIT, WORTH_TRYING = 0.2, 0.05  # vx: a fit that adds less ends the search; an option must gain more
FRAME = 0.08  # m: the width of a door's or window's frame
UNDER_CEILING = 0.02  # m left above the tallest piece

# furnish, placing, access, owned
FITTINGS = 50  # order: these and later jobs are hung or stood in a room whose floor plan is settled
RUNNERS_UP = 8  # models that are offered in place of the chosen one
KEPT_LEVEL, KEPT_NEAR = 0.2, 0.25  # m in height and in plan: a kept piece stands for a blob this near
KEPT_IN_PLACE = 0.35  # m between their centres: it is just that blob, so others of its class are furnished
FRAGMENTS = 0.45  # m: nobody puts two stoves, or two lamps, this close, so the blobs are one piece
OFF_THE_WALL = 0.35  # vx for standing free, if it often backs onto a wall
BACK_TO_A_WALL = 2.5  # vx for doing so with its back all but at one
IN_THE_RUN = 0.75  # m from a wall; a sink or stove farther out is in an island
ROUNDS, SUSPECTS, MOST_VARIANTS = 4, 6, 8  # tries at opening a way; each costs a walk of the room
DOOR_CUT_OFF = 3  # pieces out of reach that are as bad as a door that is
CUTS, NUDGES = (0.25, 0.6), (0.0, 0.2, 0.45)  # m by which a piece that bars the way is shortened or moved
OTHER_KIND = 2.0  # m of difference in size that are as bad, for an owned piece, as a blob of another kind

# jobs, site, lanes
WALL_REACH = {"always": 1.3, "often": 0.45}  # m that a blob may be from its wall, by `Rule.wall`
PER_VOXEL_FROM_WALL = 0.6  # vx for each voxel of that gap
LEAST_ON_WALL, PAST_THE_WALL = 0.3, 2.0  # share of a blob that a wall must span; vx times the rest
HEMMED_IN = 1.0  # vx for a front with no floor before it
ASKEW = 0.6  # vx for a wall at 45 degrees to the blob
BACKED = 0.6  # the least share of an owned piece's back that a chimney breast must be as wide as
FLUSH = 0.002  # m: walls so nearly in line are one; more, and a piece against it would enter one of them
FACET, BULGE = 0.9, 0.19  # m: the longest facet of a curve, and the most that it falls behind a chord
EDGE = 0.003  # m: what only grazes a lane is not in it
ON_LINE = 0.06  # m: an opening this near a line is in it, as plans are measured roughly
SEEN_OVER = 1.3  # m: a taller piece would shut off an open side of the room
SIDE_ON = 0.1  # cosine: a wall that is so nearly square to an open side shows it only the ends of its pieces
TALL = 0.5  # share of a window's height; a piece that rises over more keeps clear of it altogether

# model_order
GENEROUS = 0.08  # vx times the log of its volume: of two sizes that voxelise alike, the larger
MISFIT = 0.1  # vx for each voxel beyond the first by which its plan differs from the blob's
NOT_AN_L, RECTANGULAR = 0.3, 0.85  # vx against a corner sofa, for a blob that fills this share of its box
HABIT, STOOD_HERE = 0.25, 0.2  # vx for the model that stood within these metres before, so λ changes little
TWIN = 0.35  # vx for a model that is already in the room
SET = 3.0  # vx for the model at the other side of the same bed, or at the same table
CLASH = 1.0  # vx against a second design of wardrobe, sofa or curtain, and a second copy of a picture
OTHER_FINISH = 0.45  # vx against a painted chest among wooden ones
STUB = 0.6  # vx against a model that is short for its kind
WISHED = 0.3  # vx for a kind that was asked for
PER_VOXEL_TOO_NARROW = 0.4  # vx for each voxel that it is narrower than what it carries, or is over
LEAST_STAND = 1.0  # m: the width that a television looks steady on
COMPANY = 0.6  # m between two blobs that belong together
KEY_SIZE = 32  # numbers of the latent that break ties: one for each bit of a hash
SIZES_TRIED, FEW_SIZES = 8, 3  # sizes of model; fewer where one fits about as well as another
STILL_LIKELY = 1.5  # vx behind the best: the smallest such models are tried last, for a tight spot

# along_walls
CENTRES_ALONG = 0.4  # m that it slides to line up with what it is centred on
BEDSIDE = 0.52  # m beside a double bed, which holds a night stand
FOR_ONE = 1.15  # m: a toilet or a basin takes the middle of a shorter wall
CENTRES_ACROSS = 5.0  # m: the widest room across which the eye still lines two pieces up
AT_ITS_SIDE = 0.65  # m: a lamp or side table this near a wall needs its share of that wall
NEIGHBOUR_GAP, NEIGHBOUR_WIDTH = 0.35, 0.42  # m: a blob this near the wall is left at least this much of it
AT_THE_END = 0.05  # m from a wall's end that count as its corner
IN_VIEW = 0.22  # m: nothing may be this near the wall before a hung piece
ABOVE = 0.14  # m between a hung piece and what stands below it
CUT_BEFORE_MOVING = 0.3  # m that a made-to-measure piece slides before it gives up width instead

# in_the_open
CROSSWISE = 1.0  # vx for a coffee table whose short side is to its sofa
CENTRES_BEFORE = 0.35  # m that a coffee table slides to line up with its sofa
TO_A_TABLE, TO_THE_MIDDLE = 1.0, 0.55  # m that a lamp moves to hang over a dining table, or other middle
ASIDE = (0.0, 0.15, -0.15, 0.35, -0.35, 0.6, -0.6, 0.9, -0.9)  # m across the line that a piece slides on
IN_SIGHT, LOOKING_AWAY = 3.0, 1.0  # m within which a seat turns to what it looks at; vx for facing away
HEAD_HEIGHT = 1.95  # m: no lamp hangs lower where people walk
OVER_A_TABLE, EYE_LINE = 0.65, 1.5  # m: the least that one hangs above a table, and above the floor there
LOWEST_TABLE, HIGHEST_TABLE = 0.65, 1.0  # m: tops that people sit at

# companions
NEARER = (0.9, 0.5, 0.2)  # shares of the greatest gap that looks right, which are tried in turn

# seating
SEAT_REACH = 0.3  # m from a chair's edge to its middle, which is all that a blob shows of its place
SECOND_SEAT, DESK_FOR_TWO = 0.45, 1.9  # m: a second chair this near belongs to a desk this wide
ELBOW_ROOM, WIDEST_PITCH = 0.5, 0.8  # m: the least and the most between chairs' middles along a table
SEAT_OUT = 0.12  # m from a table's edge to the middle of a chair that is tucked in
OBLONG = 0.2  # m by which a table is longer than wide, for its chairs to go along its length
TUCK = 0.16  # m that a chair goes under, if it can
KNUCKLE = 0.04  # m kept between chair and table, since a shape is only as fine as its cells
WRONG_KIND, SECOND_KIND = 1.0, 0.2  # vx for a chair that does not suit the table, or not best
NO_KNEE_SPACE = 0.4  # vx: at a desk, knee space matters more than the middle does

# on_supports, contact
SUPPORT_NEAR, SUPPORT_LEVEL = 0.6, 0.65  # m in plan and in height between a blob and its support's surface
OVERHANG, OVERHANGING = 0.06, 0.3  # m that a shade or a screen may pass its support's edge, and vx if it does
SMALL_TOP = 0.7  # m: on a narrower support there is one place, the middle
CENTRES_ON_TOP = 0.45  # m that a screen slides to the middle of a wider one
ALONG_THE_TOP = (0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)  # m: the places that are tried, nearest first
AT_THE_BACK = 0.65  # m from its host's back: what stops farther out has met an arm or a door
CONTACT_MARGIN = 0.02  # m between two shapes, since stretching a model does not stretch its legs

# runs
RUN_DEPTH = 0.6  # m: a standard worktop's
AT_CORNER = 1.05  # m: a run that comes this near a corner goes into it
NARROWEST_UNIT, NARROWEST_HUNG = 0.25, 0.15  # m: narrower is a filler, or on the wall nothing
LONE_UNIT, END_UNIT = 0.28, 0.3  # m: the least that is not wedged in, and a whole door at the end of a run
WIDEST_FILLER = 0.45  # m: a wider blank panel looks like a mistake
LONGEST_STRETCH = 0.95  # m that a unit grows to close a gap between two pieces
IN_LINE = 0.62  # m that a wall unit grows or shrinks to line up with the worktop
HAIRLINE = 0.004  # m: a narrower gap does not show

# curtains
AT_WINDOW = 1.0  # m between a blob's middle and its window
PAST_WINDOW, ABOVE_WINDOW = 0.22, 0.2  # m by which a curtain overlaps the wall at each side, and above
OFF_WALL, HEM = 0.03, 0.02  # m that it hangs clear of the frame, and of what is under it
COVERS = 0.75  # share: the least of the window's width that it spans
TO_THE_FLOOR = 0.5  # m: a blob that starts lower is a long curtain
PER_SHORTER, PER_METRE_NARROWER = 0.1, 2.0  # vx for each length passed over, and for width given up

# added_openings, whose costs only rank one place against another
DOOR_WIDTHS = (0.86, 0.72)  # m: usual and narrowest
TIGHT_DOOR_WIDTHS = (0.74, 0.595)  # m: the same for a small bathroom; the second fits a wall of 0.8 m
JAMB = FRAME + 0.02  # m of wall that an opening needs beside it
PER_METRE_OF_DOOR, SAME_DOOR = 4.0, 2.0  # for width lost by it or a hung piece; for the place that it had
PER_METRE_FROM_CORNER, PER_METRE_FREE = 0.3, 0.1  # doors are near corners, in long free stretches
PER_METRE_FROM_MAIN = 0.25  # people enter away from the bed or the sofa
WINDOW_WIDTHS = (0.6, 2.8)  # m: least and most
SILLS, WINDOW_TOP, LEAST_GLASS = (0.9, 1.3), 2.2, 0.5  # m: usual and highest sill; top; least height
BEHIND_A_TAP = 1.05  # m: the sill at a sink, whose box is as high as its tap
BESIDE_WINDOW = 0.2  # m of curtain, or of bare wall
PER_METRE_OF_SILL, OVER_THE_SINK = 3.0, 3.0  # against a raised sill, as over a headboard; for a view
