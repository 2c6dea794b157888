// Tests the wrapper with no framework, so that one assembly runs under both Mono and .NET.
//
//     Tests GOLDEN_FOLDER

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Hitstop;

byte[] golden = File.ReadAllBytes(Path.Combine(args[0], "files/fighter-1.hsr"));
byte[] goldenState = File.ReadAllBytes(Path.Combine(args[0], "files/fighter-1.state"));
string goldenHash = File.ReadLines(Path.Combine(args[0], "expected.txt"))
    .Single(line => line.StartsWith("fighter-1:", StringComparison.Ordinal)).Split(' ').Last();
using var game = Game.BuiltIn();

foreach (var test in new Action[]
{
    AGoldenReplayReachesItsHash,
    AGoldenStatePlaysOnThroughRollbacks,
    RecordsAreLaidOutAsTheLibraryHasThem,
    OptionsReachTheReplay,
    MachinesMeetInALobby,
    BadContentHasDiagnostics,
    MisuseThrows,
    AFrameMakesNoGarbage,
})
{
    test();
    Console.WriteLine($"ok {test.Method.Name.Split('_', '|')[2]}");
}

void AGoldenReplayReachesItsHash()
{
    var report = Replay.Verify(golden);
    Equal((Verdict.Valid, goldenHash, 1u), (report.Summary.Verdict, report.FinalHash.ToString(), report.Summary.Winners));
    using var playback = Replay.Play(golden);
    playback.Seek(uint.MaxValue);
    Equal((report.FinalHash, "KO"), (playback.GetHash(), playback.OutcomeReason));
    Equal(Verdict.Corrupt, Replay.Verify(Encoding.UTF8.GetBytes("this is not a replay")).Summary.Verdict);
}

void AGoldenStatePlaysOnThroughRollbacks()
{
    using var playback = Replay.Play(golden);
    uint total = playback.Frame.Status.TotalFrames;
    playback.Seek(total / 2);
    Equal(true, playback.GetState().SequenceEqual(goldenState));
    using var itsGame = playback.GetGame();
    var characters = itsGame.Names(NameKind.Character);
    var picks = playback.Frame.Bodies.Take(2).Select(body => characters[body.Character]).ToList();
    using var match = itsGame.Stepped(new Options { Seed = 1, Picks = picks });
    match.LoadState(goldenState);
    for (uint frames = total / 2 + 1; frames <= total; frames++)
    {
        playback.Seek(frames);
        match.Save(0);
        match.Resimulate(new ulong[] { 16, 32 });
        match.Restore(0);
        match.Step(new[] { playback.GetInput(0), playback.GetInput(1) });
    }
    Equal(goldenHash, match.GetHash().ToString());
    Equal(Verdict.Valid, itsGame.Verify(match.GetReplay()).Summary.Verdict);
}

void RecordsAreLaidOutAsTheLibraryHasThem()
{
    using var match = game.Stepped();
    var (left, right) = (match.Frame.Bodies[0], match.Frame.Bodies[1]);
    Equal((0, false, 1, true), (left.Player, left.FacesLeft, right.Player, right.FacesLeft));
    Equal(-left.Position.X, right.Position.X);
    int health = game.Find(NameKind.Attribute, "Health");
    Equal(right.MaxHealth, match.GetAttribute(right.Actor, health));
    Equal(right.Health, match.ReadSheet(right.Actor).Attributes.Single(it => it.Attribute == health).Current);
    Equal(false, match.HasTag(right.Actor, game.Find(NameKind.Tag, "state.burning")));
    Equal((1u, 1.0), (match.Frame.Round.Number, match.Frame.Status.TickFraction));
    Equal(right.Id, match.Frame.Shapes[match.Frame.Shapes.Count - 1].Body);
}

void OptionsReachTheReplay()
{
    var options = new Options { Seed = ulong.MaxValue, FrameLimit = 3, Picks = { "ember" }, Names = { "Zoë" } };
    options.GameOptions["distance"] = "300";
    options.Labels["stage"] = "dojo";
    using var match = game.Offline(options);
    match.Update(0);
    Equal(End.Finished, match.Update(0.2).Status.End);
    string json = game.Verify(match.GetReplay()).Json;
    foreach (string part in new[] { "18446744073709551615", "\"frames\":3", "ember", "Zoë", "\"300\"", "dojo" })
    {
        Equal((part, true), (part, json.Contains(part)));
    }
}

void MachinesMeetInALobby()
{
    var identity = Identity.Generate();
    using var host = game.Host(null, 2, new Options { Lobby = true, FrameLimit = 10, Identity = identity });
    using var guest = game.Join(Route.Pumped(0), new Options { Lobby = true });
    var (pair, buffer, tick) = (new[] { host, guest }, new byte[Match.MaxDatagramBytes], 0);
    void PumpUntil(Phase phase)
    {
        while (guest.Frame.Status.Phase != phase || guest.Frame.Members.Count != 2)
        {
            Equal(true, ++tick < 1000);
            for (ulong from = 0; from < 2; from++)
            {
                pair[from].Update(tick / 60.0);
                while (pair[from].TryTakeOutgoing(buffer, out ulong to, out int length))
                {
                    pair[to].Deliver(from, buffer, 0, length);
                }
            }
        }
    }
    PumpUntil(Phase.Lobby);
    Equal((identity.PublicKey, true, false), (guest.Lobby.GetKey(0), guest.Frame.Members[1].IsLocal, guest.Rematch()));
    Equal(Code.Limit, Throws<HitstopException>(() => host.Lobby.Send(new byte[1025])).Code);
    host.Lobby.Send(Encoding.UTF8.GetBytes("hi"));
    host.Lobby.SetPlayers(0);
    host.Lobby.SetPick(0, "wick+gale");
    host.Lobby.SetName(0, "Zoë");
    host.Lobby.SetLabel("stage", "dojo");
    host.Lobby.SetSeed(7);
    host.Lobby.SetDelayTicks(1);
    Array.ForEach(pair, machine => machine.Lobby.SetReady(true));
    PumpUntil(Phase.Over);

    var lineup = guest.GetLineup();
    Equal((7ul, "wick+gale", "Zoë", "dojo"), (lineup.Seed, lineup.Picks[0], lineup.Names[0], lineup.Labels["stage"]));
    Equal("gale", game.Names(NameKind.Character)[guest.Frame.Bench.Single().Character]);
    Equal((true, 0u, "hi"), (guest.Lobby.TryReceive(out uint place, out byte[] said), place, Encoding.UTF8.GetString(said)));
    Equal(host.GetBotInput(0, 1), guest.GetBotInput(0, 1));
    Equal((true, 0, true), (guest.Rematch(), guest.Frame.Bodies.Count, game.GetRoster()!.Contains("wick")));
}

void BadContentHasDiagnostics()
{
    var files = new Dictionary<string, byte[]> { ["game.toml"] = Encoding.UTF8.GetBytes("[effect.stun]\nduraton = 30") };
    var error = Throws<HitstopException>(() => Game.Load(files));
    var found = error.Diagnostics.Single(diagnostic => diagnostic.IsError);
    Equal((Code.Content, "game.toml", 2, 1), (error.Code, found.File, found.Line, found.Column));
    Equal(Code.Io, Throws<HitstopException>(() => Game.Read("no such folder")).Code);
}

void MisuseThrows()
{
    var match = game.Offline();
    Equal(Code.Argument, Throws<HitstopException>(() => match.SetInput(2, 0)).Code);
    Equal(Code.Argument, Throws<HitstopException>(() => match.Update(double.NaN)).Code);
    Equal(Code.Unsupported, Throws<HitstopException>(() => match.Save(0)).Code);
    Equal(Code.Setup, Throws<HitstopException>(() => game.Offline(new Options { Picks = { "nobody" } })).Code);
    Equal(Code.Io, Throws<HitstopException>(() => game.Watch(Route.Udp("127.0.0.1"))).Code);
    Throws<ArgumentException>(() => match.Deliver(0, new byte[4], 2, 3));
    Throws<ArgumentOutOfRangeException>(() => _ = match.Frame.Bodies[2]);
    match.Dispose();
    match.Dispose();
    Throws<ObjectDisposedException>(() => match.Update(0));
    Equal(2, match.Frame.Bodies.Count);
}

void AFrameMakesNoGarbage()
{
    // Both runtimes have it, and .NET Standard 2.0 does not.
    var allocated = (Func<long>)typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread").CreateDelegate(typeof(Func<long>));
    using var here = game.Join(Route.Pumped(1), null, 0);
    using var there = game.Join(Route.Pumped(0), null, 1);
    there.SetBot(1, 1);
    var buffer = new byte[Match.MaxDatagramBytes];
    var (tick, cues, sum) = (0, 0, 0.0);
    void Play(int ticks)
    {
        for (int end = tick + ticks; tick < end; tick++)
        {
            here.SetInput(0, 2);
            Frame frame = here.Update(tick / 60.0);
            there.Update(tick / 60.0);
            while (here.TryTakeOutgoing(buffer, out _, out int length))
            {
                there.Deliver(0, buffer, 0, length);
            }
            while (there.TryTakeOutgoing(buffer, out _, out int length))
            {
                here.Deliver(1, buffer, 0, length);
            }
            foreach (ref readonly Body body in frame.Bodies)
            {
                sum += body.Position.X + here.GetHash().Checksum;
                sum += body.Actor == 0 ? 0 : here.ReadSheet(body.Actor).Tags.Count;
            }
            cues += frame.Cues.Count;
        }
    }
    long Garbage(int _)
    {
        cues = 0;
        long before = allocated();
        Play(400);
        long garbage = allocated() - before;
        Equal(true, cues > 0);
        return garbage;
    }
    // The first stretch pays for the lists, and in any the runtime may warm something up.
    long[] garbage = Enumerable.Range(0, 5).Select(Garbage).ToArray();
    Equal((true, 0L), (garbage.Max() > 0, garbage.Min()));
}

static void Equal<T>(T expected, T found)
{
    if (!EqualityComparer<T>.Default.Equals(expected, found))
    {
        throw new InvalidOperationException($"expected {expected}, and found {found}");
    }
}

static T Throws<T>(Action action) where T : Exception
{
    try
    {
        action();
    }
    catch (T thrown)
    {
        return thrown;
    }
    throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
}
