using System;
using Hitstop;

using var game = Game.BuiltIn(); // or Game.Read("content"), or Game.Load(files)
int hit = game.Find(NameKind.Tag, "GameplayCue.Hit");
using var match = game.Offline(new Options { Seed = 1, FrameLimit = 600 });
match.SetBot(1, seed: 1);

for (double seconds = 0; match.Frame.Status.Phase != Phase.Over; seconds += 1.0 / 144)
{
    match.SetInput(0, 2); // hold right
    Frame frame = match.Update(seconds);
    foreach (ref readonly Body body in frame.Bodies)
    {
        double x = body.Previous.X + (body.Position.X - body.Previous.X) * frame.Status.TickFraction;
        Console.WriteLine($"draw {body.Id} at {x:F1}");
    }
    foreach (ref readonly Cue cue in frame.Cues)
    {
        if (cue.Action == CueAction.Play && game.IsUnder(cue.Tag, hit))
        {
            Console.WriteLine($"hit for {cue.Magnitude}");
        }
    }
}
