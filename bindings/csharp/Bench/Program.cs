// C#'s turn in the benchmark, which bindings/bench runs and describes.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Hitstop;

const int BatchFrames = 100, Matches = 40;
ulong[] inputs = File.ReadLines(args[0]).Select(line => ulong.Parse(line, CultureInfo.InvariantCulture)).ToArray();
double[] best = Enumerable.Repeat(double.MaxValue, inputs.Length / 2 / BatchFrames).ToArray();
using var game = Game.BuiltIn();
double sum = 0;
for (int round = 0; round < Matches; round++)
{
    using var match = game.Offline(new Options { Seed = 1 });
    sum = 0;
    for (int batch = 0; batch < best.Length; batch++)
    {
        long start = Stopwatch.GetTimestamp();
        sum += Play(match, inputs, batch * BatchFrames);
        best[batch] = Math.Min(best[batch], (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
    }
}
Console.WriteLine(FormattableString.Invariant($"{best.Average() / BatchFrames:F0} {sum:F0}"));

static double Play(Match match, ulong[] inputs, int first)
{
    double sum = 0;
    for (int tick = first; tick < first + BatchFrames; tick++)
    {
        match.SetInput(0, inputs[2 * tick]);
        match.SetInput(1, inputs[2 * tick + 1]);
        Frame frame = match.Update(tick == 0 ? 0 : (tick + 0.5) / 60);
        for (int player = 0; player < 2; player++)
        {
            ref readonly Body body = ref frame.Bodies[player];
            sum += body.Position.X + body.Position.Y + body.Health + body.Meter + body.MoveFrame + (body.FacesLeft ? 1 : 0);
        }
        foreach (ref readonly Cue cue in frame.Cues)
        {
            sum += cue.Tag + cue.Magnitude;
        }
    }
    return sum;
}
