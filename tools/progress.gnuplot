# Draws docs/images/progress.svg: `gnuplot tools/progress.gnuplot`. docs/performance.md has the method.

# Core hours of self-play, Elo against the net of 101M, its error, millions of positions, and the commit of the net.
$nets << END
 1.0  -240  36    4  4b174d3
 2.5  -178  32   10  3e631e1
 3.0  -186  33   12  e4ae1ae
 6.9   -88  29   34  543fbff
 9.4   -22  28   52  c5a593e
12.9   -13  27   82  c0e82e9
16.1     0   0  101  17e8fbe
END

set terminal svg size 760,440 font "sans-serif,15" background "white"
set output "docs/images/progress.svg"
set xlabel "Core hours of self-play (estimated)"
set ylabel "Elo against the net of 101M"
set xrange [0:17]
set yrange [-300:60]
set grid
unset key
plot $nets using 1:2:3 with yerrorlines linecolor "#1f67aa" linewidth 2 pointtype 7 pointsize 0.6, \
     $nets using 1:($2 + $3):(sprintf("%d", $4)) with labels font ",13" offset 0,0.7
