// Two bots fight over a lossy link that this program carries, and player 0's machine calls the match.
//
//     Sample REPLAY.hsr

using System;
using System.IO;
using Hitstop;

if (args.Length != 1)
{
    Console.Error.WriteLine("usage: Sample REPLAY.hsr");
    return 2;
}

using var game = Game.BuiltIn();
var options = new Options
{
    Seed = 1,
    SimulatedLatency = TimeSpan.FromMilliseconds(50),
    SimulatedJitter = TimeSpan.FromMilliseconds(20),
    SimulatedLossPercent = 10,
};
using var here = game.Host(bind: null, machines: 2, options, locals: 0);
using var there = game.Join(Route.Pumped(remote: 0), options, locals: 1);
here.SetBot(0, seed: 1);
there.SetBot(1, seed: 2);

var buffer = new byte[Match.MaxDatagramBytes];
for (double now = 0; here.Frame.Status.Phase != Phase.Over || there.Frame.Status.Phase != Phase.Over; now += 1.0 / 60)
{
    foreach (ref readonly Cue cue in here.Update(now).Cues)
    {
        Console.WriteLine($"cue {cue.Id} {cue.Action} {cue.Phase} {cue.Frame} {game.Names(NameKind.Tag)[cue.Tag]}");
    }
    there.Update(now);
    Carry(0, here, there);
    Carry(1, there, here);
}

File.WriteAllBytes(args[0], here.GetReplay());
Console.WriteLine($"{here.EndMessage} after {here.Frame.Status.Rollbacks} rollbacks");
return here.Frame.Status.End == End.Finished ? 0 : 1;

// Steam's networking, or any other, goes here.
void Carry(ulong sender, Match from, Match to)
{
    while (from.TryTakeOutgoing(buffer, out _, out int length))
    {
        to.Deliver(sender, buffer, 0, length);
    }
}
